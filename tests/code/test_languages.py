"""What each language must do, through the command line. `test_code.py` has the graph's own tests."""

import pkgutil
import sys
import time
from dataclasses import dataclass

import pytest

from brain.code import fingerprint, languages, parsing, whereabouts
from brain.store import stamps


@dataclass(frozen=True)
class Sample:
    """A file with a class `Pool`, whose method is called `close` in some case. Its body has a line `NOTE`."""

    path: str
    text: str
    symbol: str  # the method's full name
    spellings: list[str]  # how people write it
    comment: str  # what starts one

    def noting(self, words=""):
        return self.text.replace("NOTE", f"{self.comment} {words}" if words else "")


SAMPLES = {}
SAMPLES["ruby"] = Sample(
    "lib/app/pool.rb",
    """\
module App
  class Pool
    def open(address) = connect(address, retries: 3)

    def close(timeout)
      NOTE
      @sockets.each { |socket| socket.shutdown(:both, timeout) }
      flush(@sockets.pending, force: true) unless @closed
    end
  end
end
""",
    "App.Pool.close",
    ["Pool#close", "App::Pool#close", "Pool.close", "lib/app/pool.rb::Pool#close"],
    "#",
)
SAMPLES["php"] = Sample(
    "src/Pool.php",
    """\
<?php
namespace App;

class Pool {
    function open($address) { return connect($address, 3); }

    public function close(int $timeout): void {
        NOTE
        foreach ($this->sockets as $socket) { $socket->shutdown('both', $timeout); }
        if (!$this->closed) { $this->flush($this->pending, true); }
    }
}
""",
    "App.Pool.close",
    ["Pool::close", "Pool::close()", r"App\Pool::close", r"\App\Pool::close"],
    "#",
)
SAMPLES["csharp"] = Sample(
    "src/Pool.cs",
    """\
\ufeffnamespace App;

public class Pool<T> {
    public Socket Open(string address) => Connect(address, retries: 3);

    public void Close(int timeout) {
        NOTE
        foreach (var socket in sockets) { socket.Shutdown(Both, timeout); }
        if (!closed) { flush(pending, true); }
    }
}
""".replace("\n", "\r\n"),
    "App.Pool.Close",
    ["Pool.Close", "App.Pool.Close()"],
    "//",
)


def symbols(clone, path, text):
    clone.write(path, text)
    return [f"{one['kind']} {one['name']}" for one in clone.json("code", "symbol", path)["symbols"]]


def needs(clone, path):
    return clone.json("code", "deps", path)["needs"]


def callers(clone, name):
    """A question mark follows those that were matched by name only."""
    edges = clone.json("code", "callers", name)["edges"]
    return [edge["caller"] + ("?" if edge["by_name"] else "") for edge in edges]


def same_print(path, before, after):
    return fingerprint.of(path, before.encode()) == fingerprint.of(path, after.encode())


def test_every_file_has_a_row_in_the_table():
    files = {module.name for module in pkgutil.iter_modules(languages.__path__)}
    assert files - {"language"} == set(languages.TABLE)


def test_no_two_languages_claim_a_suffix():
    suffixes = [suffix for language in languages.all_languages() for suffix in language.suffixes]
    assert sorted(suffixes) == sorted(set(suffixes))


def test_a_suffix_in_capitals_keeps_the_fingerprint_that_was_released():
    assert not same_print("POOL.PY", "x = 1", "x = 1  # and a comment of several words")


@pytest.fixture
def anchored(repo):
    repo.commit("Add", {"src/pool.py": "SIZE = 1\n\ndef close():\n    pass\n"})
    repo.brain("add", "Close the pool", "--path", "src/pool.py", "--symbol", "close", "--symbol", "SIZE")
    return repo


def test_a_warm_read_loads_no_language(anchored):
    time.sleep(2.1)  # answers about a younger file are not cached
    anchored.brain("search", "pool")
    program = "import sys; from brain.cli.main import main; main(['search', 'pool']); print(*sys.modules)"
    printed = anchored.run(sys.executable, "-c", program).out
    assert "Close the pool" in printed
    assert "brain.code.languages." not in printed


def test_answers_from_before_a_language_was_known_are_not_used(anchored, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    with monkeypatch.context() as older:
        older.setattr(whereabouts, "_PARSER", 0)
        older.setattr(whereabouts, "prints_in", lambda *_: {})
        assert anchored.json("list")["entries"][0]["stale"] == "close is gone"
    assert anchored.json("list")["entries"][0]["stale"] == ""


@pytest.fixture(params=SAMPLES)
def sample(request):
    return SAMPLES[request.param]


@pytest.fixture
def cited(repo, sample):
    """With an entry that was captured from a comment in the sample's method."""
    repo.commit("Add", {sample.path: sample.noting()})
    repo.commit("Explain", {sample.path: sample.noting("Gotcha: A forked child inherits the open sockets.")})
    repo.brain("extract-commit")
    repo.brain("approve", "--all")
    repo.commit_all()
    return repo


def swept(clone):
    return clone.json("sweep", "--dry-run")["candidates"]


def test_a_symbol_is_found_as_people_write_it(plain, sample):
    plain.write(sample.path, sample.noting())
    for spelling in sample.spellings:
        assert [one["name"] for one in plain.json("code", "symbol", spelling)["symbols"]] == [sample.symbol], spelling


def test_a_marked_comment_is_anchored_to_its_method(cited, sample):
    [entry] = cited.json("list")["entries"]
    assert entry["title"] == "A forked child inherits the open sockets"
    assert list(entry["anchors"]) == [f"{sample.path}::{sample.symbol}"]


def test_a_comment_is_no_change(cited, sample):
    cited.commit("Say more", {sample.path: sample.noting(" ".join(f"word{n}" for n in range(200)))})
    assert swept(cited) == []


def test_a_renamed_method_is_noticed(cited, sample):
    cited.commit("Rename", {sample.path: sample.noting().replace("lose(", "lear(")})
    [candidate] = swept(cited)
    assert candidate["symbols"] == [sample.symbol.replace("lose", "lear")]


def test_a_method_is_followed_into_another_namespace(cited, sample):
    cited.commit("Move", {sample.path: sample.noting().replace("App", "Shop")})
    [candidate] = swept(cited)
    assert candidate["symbols"] == [sample.symbol.replace("App", "Shop")]
    assert cited.json("list")["entries"][0]["stale"] == ""


def test_a_deleted_method_is_noticed(cited, sample):
    cited.commit("Drop", {sample.path: "\n"})
    [candidate] = swept(cited)
    assert candidate["action"] == "retire"


def test_an_entry_from_before_the_language_was_known_stays_sound(repo, sample):
    """It has no anchors, and may name a method that is inherited or generated, which the file only calls."""
    repo.commit("Add", {sample.path: sample.noting()})
    repo.entry("old", "Close it first", paths=[sample.path], symbols=[*sample.spellings, "Base.flush"])
    assert repo.shown("old")["stale"] == ""
    assert swept(repo) == []


def test_ruby_definitions(plain):
    text = """\
module App::Db
  Row = Struct.new(:id) do
    def empty? = id.nil?
  end
  class Pool < Base
    attr_reader :size, :name
    attr_writer :limit
    def self.open; end
    class << self
      def reset!; end
    end
    private def size=(value); end
    def <=>(other); end
    alias compare <=>
    define_method(:drain) { 1 }
  end
end
"""
    assert symbols(plain, "pool.rb", text) == [
        "class App.Db",
        "class App.Db.Row",
        "function App.Db.Row.empty?",
        "class App.Db.Pool",
        "property App.Db.Pool.size",
        "property App.Db.Pool.name",
        "property App.Db.Pool.limit=",
        "function App.Db.Pool.open",
        "function App.Db.Pool.reset!",
        "function App.Db.Pool.size=",
        "function App.Db.Pool.<=>",
        "function App.Db.Pool.compare",
        "function App.Db.Pool.drain",
    ]


@pytest.mark.parametrize(
    ("method", "name", "expected"),
    [
        ("def run = size", "Pool#size", ["Pool.run"]),
        ("def run; self.class.size; end", "Pool#size", ["Pool.run"]),
        ("def run(other); other&.size; end", "Pool#size", ["Pool.run?"]),
        ("def run(size); size + 1; end", "Pool#size", []),
        ("def run; size = 1; size; end", "Pool#size", []),
        ("def run; self.size = 1; end", "Pool#size=", ["Pool.run"]),
        ("def run; Db::Socket.new; end", "Db::Socket", ["Pool.run"]),
        ("def run; Db::Socket.open!; end", "Socket.open!", ["Pool.run"]),
    ],
)
def test_ruby_calls(plain, method, name, expected):
    plain.write("db/socket.rb", "class Db::Socket\n  def self.open!; end\nend\n")
    plain.write("pool.rb", f"class Pool\n  def size; end\n  def size=(value); end\n  {method}\nend\n")
    assert callers(plain, name) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("require 'app/db_pool'", ["lib/app/db_pool.rb"]),
        ("require 'app'", ["lib/app.rb"]),
        ("require 'json'", []),
        ("require_relative 'json'", ["lib/app/json.rb"]),
        ("require File.expand_path('../json', __FILE__)", ["lib/app/json.rb"]),
        ("require File.expand_path('json', __dir__)", ["lib/app/json.rb"]),
        ("autoload :Json, 'app/json'", ["lib/app/json.rb"]),
        ("class Fast < DbPool; end", ["lib/app/db_pool.rb"]),
        ("puts App::DbPool::SIZE", ["lib/app/db_pool.rb"]),
        ("::DbPool.new", []),
    ],
)
def test_ruby_imports(plain, line, expected):
    plain.write("lib/app.rb", "module App; end\n")
    plain.write("lib/app/json.rb", "module App; class DbPool; def to_json; end; end; end\n")
    plain.write("lib/app/db_pool.rb", "module App; class DbPool; end; end\n")
    plain.write("lib/app/main.rb", f"module App\n  {line}\nend\n")
    assert needs(plain, "lib/app/main.rb") == expected


def test_a_name_that_is_declared_later_is_found_from_files_that_did_not_change(plain, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    plain.write("main.rb", "Pool.new\n")
    plain.write("pool.rb", "")
    assert needs(plain, "main.rb") == []
    plain.write("pool.rb", "class Pool; end\n")
    assert needs(plain, "main.rb") == ["pool.rb"]


def test_ruby_comments():
    assert same_print("a.rb", "a = 1\nb = 2", "a = 1 # it's one\n=begin\nmany more words\n=end\nb = 2")
    assert not same_print("a.rb", "<<~T\n #{a}\nT", "<<~T\n #{something.else}\nT")


def test_a_comment_in_a_ruby_tests_heredoc_is_not_captured(repo):
    repo.commit("Test", {"spec/a_spec.rb": "text = <<~T\n  # Gotcha: This is only test data.\nT\n"})
    assert repo.json("extract-commit")["candidates"] == []


def test_php_definitions(plain):
    text = r"""<h1>It's function no() {}</h1>
<?php
namespace App\Db;
interface Closes { function close(); }
trait Logs { function log() {} }
#[Entity]
final class Pool { public static function open() {} }
enum State: int { case Open = 1; function label() {} }
?><p>Between</p><?php
namespace App\Web;
function render() {}
"""
    assert symbols(plain, "pool.php", text) == [
        "type App.Db.Closes",
        "function App.Db.Closes.close",
        "class App.Db.Logs",
        "function App.Db.Logs.log",
        "class App.Db.Pool",
        "function App.Db.Pool.open",
        "class App.Db.State",
        "function App.Db.State.label",
        "function App.Web.render",
    ]


def test_php_namespaces_with_braces(plain):
    text = "<?php namespace App { function a() {} }\nnamespace { function b() {} }\n"
    assert symbols(plain, "a.php", text) == ["function App.a", "function b"]


@pytest.fixture
def php(plain):
    plain.write("src/Db/Pool.php", r"<?php namespace App\Db; class Pool { static function open() {} }")
    plain.write("src/Db/helpers.php", r"<?php namespace App\Db; function connect() {}")
    plain.write("src/Web/Pool.php", r"<?php namespace App\Web; class Pool { static function open() {} }")
    plain.write("boot.php", "<?php function boot() {}")
    return plain


@pytest.mark.parametrize(
    ("statement", "name", "expected"),
    [
        ("Pool::open();", r"Db\Pool::open", ["App.Web.Page.run"]),
        ("Pool::open();", r"Web\Pool::open", []),
        ("new Pool();", r"App\Db\Pool", ["App.Web.Page.run"]),
        ("connect();", "connect", ["App.Web.Page.run"]),
        ("boot();", "boot", ["App.Web.Page.run"]),
        ("$this->show();", "show", ["App.Web.Page.run"]),
        ("static::show();", "show", ["App.Web.Page.run"]),
        ("$other?->show();", "show", ["App.Web.Page.run?"]),
        ("$this->$show();", "show", []),
    ],
)
def test_php_calls(php, statement, name, expected):
    header = r"<?php namespace App\Web; use App\Db\Pool; use function App\Db\connect;"
    php.write("src/Web/Page.php", f"{header}\nclass Page {{ function show() {{}} function run() {{ {statement} }} }}")
    assert callers(php, name) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"use App\Db\Pool;", ["src/Db/Pool.php"]),
        (r"use App\Db\{Pool as Sockets, function connect};", ["src/Db/Pool.php", "src/Db/helpers.php"]),
        (r"use App\Db as Store; new Store\Pool();", ["src/Db/Pool.php"]),
        (r"use Vendor\Pool; new Pool();", []),
        ("class Page extends Pool {}", ["src/Web/Pool.php"]),
        (r"function show(\App\Db\Pool $pool) {}", ["src/Db/Pool.php"]),
        ("require_once __DIR__ . '/../Db/helpers.php';", ["src/Db/helpers.php"]),
        ("require dirname(__DIR__, 2) . '/boot.php';", ["boot.php"]),
        ("include(dirname(__FILE__) . '/Pool.php');", ["src/Web/Pool.php"]),
        ("require ROOT . '/Db/Pool.php';", ["src/Db/Pool.php"]),
        ("require $file;", []),
    ],
)
def test_php_imports(php, line, expected):
    php.write("src/Web/Page.php", f"<?php\nnamespace App\\Web;\n{line}\n")
    assert needs(php, "src/Web/Page.php") == expected


def test_php_comments():
    assert same_print("a.php", "$a = 1;", "/** Many words */ $a = 1; // it's one\n# and more")
    assert not same_print("a.php", "#[Cached]\nfunction a()", "#[Route('/home', methods: 'GET')]\nfunction a()")


def test_csharp_definitions(plain):
    text = """\
namespace App { namespace Db.Pools {
    public partial class Pool<T> : IPool where T : new() {
        public Pool() {}
        ~Pool() {}
        public int Size { get; set; }
        public T this[int index] => default;
        void IPool.Close<U>() { void Local() {} }
        public static Pool<T> operator +(Pool<T> a, Pool<T> b) => a;
        public static implicit operator int(Pool<T> pool) => 1;
        struct Slot {}
    }
}}
record Row(int Id);
interface IPool { void Close(); }
enum State { Open }
delegate void Closed();
"""
    assert symbols(plain, "Pool.cs", text) == [
        "class App.Db.Pools.Pool",
        "function App.Db.Pools.Pool.Pool",
        "function App.Db.Pools.Pool.~Pool",
        "property App.Db.Pools.Pool.Size",
        "property App.Db.Pools.Pool.this[]",
        "function App.Db.Pools.Pool.Close",
        "function App.Db.Pools.Pool.Close.Local",
        "function App.Db.Pools.Pool.operator+",
        "function App.Db.Pools.Pool.operator(int)",
        "class App.Db.Pools.Pool.Slot",
        "class Row",
        "type IPool",
        "function IPool.Close",
        "type State",
        "type Closed",
    ]


@pytest.fixture
def csharp(plain):
    plain.write("Db/Sockets.cs", "namespace App.Db; class Pool { static void Open<T>() {} int Size => 1; }")
    plain.write("Db/Unused.cs", "namespace App.Db; class Unused {}")
    plain.write("Cached.cs", "namespace App; class CachedAttribute {}")
    plain.write("Web/Page.Parts.cs", "namespace App.Web; partial class Page { void Show() {} void Show(int n) {} }")
    return plain


@pytest.mark.parametrize(
    ("statement", "name", "expected"),
    [
        ("Pool.Open<int>();", "Pool.Open", ["App.Web.Page.Run"]),
        ("var pool = new Pool();", "Db.Pool", ["App.Web.Page.Run"]),
        ("var size = pool?.Size;", "Pool.Size", ["App.Web.Page.Run?"]),
        ("Show(1);", "Page.Show", ["App.Web.Page.Run"]),
        ("this.Show();", "Page.Show", ["App.Web.Page.Run"]),
    ],
)
def test_csharp_calls(csharp, statement, name, expected):
    csharp.write(
        "Web/Page.cs", f"using App.Db; namespace App.Web; partial class Page {{ void Run() {{ {statement} }} }}"
    )
    assert callers(csharp, name) == expected


@pytest.mark.parametrize(
    ("using", "member", "expected"),
    [
        ("using App.Db;", "List<Pool> pools;", ["Db/Sockets.cs"]),
        ("using App.Db;", "", []),
        ("", "Pool pool;", []),
        ("", "Db.Pool Make() => null;", ["Db/Sockets.cs"]),
        ("", "global::App.Db.Pool pool;", ["Db/Sockets.cs"]),
        ("using static App.Db.Pool;", "", ["Db/Sockets.cs"]),
        ("using Store = App.Db;", "Store.Pool pool;", ["Db/Sockets.cs"]),
        ("", "[Cached] void Run() {}", ["Cached.cs"]),
    ],
)
def test_csharp_imports(csharp, using, member, expected):
    csharp.write("Web/Form.cs", f"{using}\nnamespace App.Web;\nclass Form {{ {member} }}\n")
    assert needs(csharp, "Web/Form.cs") == expected


def test_a_global_using_serves_other_files(csharp):
    csharp.write("Usings.cs", "global using App.Db;\n")
    csharp.write("Form.cs", "class Form { Pool pool; }\n")
    assert needs(csharp, "Form.cs") == ["Db/Sockets.cs"]


def test_csharp_comments():
    assert same_print("A.cs", 'Open(@"c:\\");', '#region Open it\n/// <summary/>\nOpen(@"c:\\"); // the "C" drive')
    assert same_print("A.cs", "Open();\nClose();\n", "Open();\r\nClose();\r\n")


C_WITH_TWO_OPENINGS = b"""\
void poll(int kind) {
  for (;;) {
#ifdef __APPLE__
    if (kind == EXCEPT) {
#else
    if (kind == BAND) {
#endif
      wake();
    }
  }
}

int forget(int fd) {
  return drop(fd);
}
"""


def test_a_brace_that_if_and_else_both_open_swallows_no_c_function():
    found = parsing.symbols("poll.c", C_WITH_TWO_OPENINGS)
    assert [(one.name, one.first, one.last) for one in found] == [("poll", 1, 11), ("forget", 13, 15)]
