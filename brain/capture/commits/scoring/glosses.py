"""Words of other languages that mark a reason, a failure or a choice, each with the English word that does the same.

The scorer reads a message together with these glosses, so what it has learnt from English carries over.
"""

import re
from functools import cache, lru_cache

from brain.model.words import CJK, words

# For each English word: Chinese, Japanese and Korean, which match anywhere; then Russian, German, French, Spanish and
# Portuguese, which match whole words, or the start of one where they end in `-`.
_GLOSSES = {
    "because": "因为 因為 由于 由於 ため ので なぜなら 때문 므로 인해 потому поскольку из-за weil denn wegen parce "
    "puisque porque pois debido devido "
    # Languages with no other gloss: Ukrainian, Italian, Dutch, the Nordic ones, Polish, Czech, Turkish and more.
    "оскільки perché poiché omdat eftersom fordi koska ponieważ protože çünkü karena vì επειδή لأن بسبب زیرا چون "
    "מכיוון בגלל क्योंकि เพราะ เนื่องจาก",
    "so": "所以 因此 从而 于是 そのため 따라서 그래서 поэтому deshalb daher sodass donc entonces portanto então",
    "causes": "导致 導致 造成 引发 引起 使得 してしま 引き起こ 유발 초래 привод- вызыва- führt- verursach- provoqu- "
    "entraîn- provoca- causa causava",
    "otherwise": "否则 否則 不然 ないと 않으면 иначе sonst andernfalls sinon senão contrario",
    "avoid": "避免 防止 以免 回避 防ぐ 방지 избеж- vermeid- verhinder- éviter evita-",
    "reason": "原因 根因 理由 원인 이유 причин- grund ursache raison razón motivo razão",
    "but": "但 却 然而 しかし ただし だが 지만 그러나 но однако aber jedoch mais pero mas porém",
    "not": "不会 不是 没有 并非 ない なかっ 않 없 не нет nicht kein- pas não",
    "cannot": "无法 無法 不能 不支持 できな できず 불가 못 нельзя невозможно impossible imposible impossível",
    "never": "永远 从不 永不 絶対 절대 никогда niemals jamais nunca",
    "must": "必须 必須 务必 需要 要求 必要 해야 필요 반드시 долж- нужно требу- muss müssen "
    "doit faut debe deve precisa exige",
    "only": "只有 只能 仅 のみ だけ только nur seulement sólo apenas só",
    "when": "时 時 場合 とき 경우 когда wenn quand lorsque cuando quando",
    "if": "如果 若 一旦 если falls",
    "would": "会 會 可能 しまう может würde pourrait podría poderia",
    "still": "仍 依然 まま 여전히 weiterhin encore todavía ainda",
    "fails": "失败 失敗 报错 失效 エラー 실패 오류 пада- ошибк- fehler scheiter- échou- erreur falla- falha- erro",
    "crashes": "崩溃 闪退 クラッシュ 落ち 크래시 absturz plante quebra-",
    "wrong": "错误 误判 误 誤 不正 잘못 неверн- некоррект- falsch- mauvais- incorrect- errad-",
    "lost": "丢失 丢弃 丢掉 覆盖 失われ 消え 上書き 손실 유실 누락 теря- verlor- perd-",
    "silently": "静默 悄悄 黙って サイレント 조용히 молча stillschweigend silencie- silencio- silêncio",
    "race": "竞态 竞争 并发 競合 경쟁 동시 гонк- corrida",
    "hangs": "卡死 卡住 死锁 死循环 阻塞 挂起 無限 ハング デッドロック 무한 교착 завис- hängt trava-",
    "leaks": "泄漏 泄露 リーク 누수 утечк- fuite fuga vaza-",
    "instead": "而不是 而非 改用 改为 代わりに ではなく 대신 вместо statt anstatt plutôt invés",
    "deliberately": "故意 刻意 有意 意図的 あえて 의도적 намеренно сознательно bewusst volontairement propósito",
    "decided": "决定 选择 取舍 权衡 採用 判断 결정 선택 решили выбра- entschied- choisi decid- decisão",
    "actually": "实际 其实 实测 実際 実測 실제 실측 фактически tatsächlich realidad medido",
    "previously": "之前 此前 原先 原来 以前 従来 これまで 기존 이전 раньше ранее bisher vorher auparavant antes",
    "fix": "修复 修正 수정 исправ- behob- behebt corrig-",
    "add": "新增 添加 增加 追加 추가 добав- hinzu- ajout- añad- agreg- adicion-",
    "update": "更新 优化 调整 改善 업데이트 갱신 обнов- aktualisier- actualiz- atualiz-",
    "remove": "移除 删除 削除 제거 삭제 удал- entfern- supprim- elimin-",
    "refactor": "重构 整理 リファクタ 리팩 рефактор- refator-",
    "tests": "测试 テスト 테스트 тест- teste- prueba-",
    "docs": "文档 ドキュメント 문서 документац- dokumentation documentação documentación",
}
_STARTS = frozenset(word.rstrip("-")[:3] for others in _GLOSSES.values() for word in others.split())  # a quick test
_UNSPACED = re.compile(f"[{CJK}]")
# Text in which these words are common is English, however much one of its words looks foreign.
_ENGLISH = re.compile(r"\b(?:the|is|are|and|that|this|with|for|when|to|of|not)\b", re.IGNORECASE)


@cache
def _patterns(*, only_ascii: bool) -> re.Pattern[str]:
    def pattern(word: str) -> str:
        return word if _UNSPACED.match(word) else rf"\b{word[:-1]}" if word.endswith("-") else rf"\b{word}\b"

    groups = []
    for english, others in _GLOSSES.items():
        if wanted := [word for word in others.split() if word.isascii() or not only_ascii]:
            groups.append(f"(?P<{english}>{'|'.join(map(pattern, wanted))})")
    # The glosses are many, so they are tried only where one can start.
    return re.compile(rf"(?:\b|(?=[{CJK}]))(?:{'|'.join(groups)})", re.IGNORECASE)


@lru_cache(maxsize=20_000)
def _glossed_word(word: str) -> str:
    # The whole pattern is slow to compile, and a dash or an arrow does not call for it.
    only_ascii = word.isascii() or all(letter.isascii() for letter in word if letter.isalpha())
    if only_ascii and _STARTS.isdisjoint(re.findall(r"\b\w{1,3}", word.lower())):
        return word
    return _patterns(only_ascii=only_ascii).sub(lambda found: f" {found.lastgroup} {found[0]}", word)


def glossed(text: str) -> str:
    """The text with an English word before each foreign one that has a gloss, and unspaced scripts cut into pairs."""
    if text.isascii() and (" the " in text or _ENGLISH.search(text)):
        return text
    text = " ".join(map(_glossed_word, text.split(" ")))
    if text.isascii():
        return text
    text = text.translate(str.maketrans("，、；：？（", ",,;:?("))
    return re.sub(f"[{CJK}]+", lambda run: f" {' '.join(words(run[0]))} ", text)
