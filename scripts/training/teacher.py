"""A pretrained language model, fine-tuned on our labels. It is too large to ship, so it teaches the network instead."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from samples import Sample
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from brain.capture.commits.scoring.passages import MARKS, Passage
from brain.capture.commits.scoring.scorer import KINDS

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
MAX_PIECES = 384  # of one passage; later sentences are left out
BATCH_PIECES = 2400
EPOCHS = 2
RATE = 1e-4
# Words that the pretrained model knows, in place of our marks and of the shapes that stand for names and numbers.
_AS_TEXT = dict(zip(MARKS, ("title :", "¶", "•", ".", "[SEP]", "[SEP] reply :"), strict=True))
_AS_TEXT |= {"CODE": "foo", "URL": "link", "REF": "#", "VERSION": "2.1", "NUMBER": "7"}


class Answers(NamedTuple):
    """Log-odds for a batch, and the vectors that they were read from."""

    whole: Tensor  # for each passage: worth, ruling, unseen and each kind
    each: Tensor  # for each sentence: point, remedy and rules
    present: Tensor  # which sentences there are
    whole_vectors: Tensor
    each_vectors: Tensor


@cache
def _tokenizer() -> Any:
    return AutoTokenizer.from_pretrained(PRETRAINED)


@cache
def pieces_of(word: str) -> list[int]:
    return list(_tokenizer().encode(_AS_TEXT.get(word, word), add_special_tokens=False)[:4])


def within_reach(passage: Passage) -> Passage:
    """The sentences that the teacher has room for."""
    used = 1
    for number, sentence in enumerate(passage):
        used += sum(len(pieces_of(word)) for word in sentence)
        if used > MAX_PIECES and number:
            return passage[:number]
    return passage


def batches(sizes: Sequence[int], room: int) -> list[list[int]]:
    """Passages of about the same size go together, so that little is padding."""
    found: list[list[int]] = [[]]
    for number in sorted(range(len(sizes)), key=lambda n: sizes[n] * random.uniform(0.95, 1.05)):
        if (len(found[-1]) + 1) * (sizes[number] + 8) > room and found[-1]:
            found.append([])
        found[-1].append(number)
    random.shuffle(found)
    return found


def padded(rows: Sequence[Sequence[float]], filler: float, width: int = 0) -> Tensor:
    width = width or max(map(len, rows))
    return torch.tensor([[*row[:width], *[filler] * (width - len(row))] for row in rows])


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        settings = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}  # slow without a GPU
        self.encoder = AutoModel.from_pretrained(PRETRAINED, attn_implementation="eager", **settings)
        self.encoder.embeddings.word_embeddings.requires_grad_(requires_grad=False)
        self.encoder.pooler = None
        width = self.encoder.config.hidden_size
        self.attention = nn.Linear(width, 1)
        self.whole = nn.Linear(width, 3 + len(KINDS))
        self.each = nn.Linear(width, 3)

    def forward(self, batch: Sequence[Passage]) -> Answers:
        pieces, owners = [], []
        for passage in batch:
            said = [(piece, n) for n, sentence in enumerate(passage) for word in sentence for piece in pieces_of(word)]
            pieces.append([_tokenizer().cls_token_id, *(piece for piece, _ in said[:MAX_PIECES])])
            owners.append([-1, *(n for _, n in said[:MAX_PIECES])])
        width = -(-max(map(len, pieces)) // 8) * 8  # few shapes, as each costs the CPU a new kernel
        ids, owner = padded(pieces, 0, width), padded(owners, -1, width)
        real = ids > 0
        if self.training:
            ids = ids.masked_fill((torch.rand(ids.shape) < 0.05) & (owner >= 0), _tokenizer().mask_token_id)
        with torch.autocast("cpu", torch.bfloat16):
            vectors = self.encoder(ids, attention_mask=real).last_hidden_state.float()
        within = (owner[:, None, :] == torch.arange(max(map(len, batch)))[None, :, None]).float()
        each = within @ vectors / within.sum(2, keepdim=True).clamp(min=1)
        weights = self.attention(vectors).masked_fill(~real[..., None], -1e4).softmax(1)
        whole = (weights * vectors).sum(1)
        return Answers(self.whole(whole) * 2, self.each(each) * 2, within.sum(2) > 0, whole, each)


def error_against_labels(answers: Answers, batch: Sequence[Sample]) -> Tensor:
    """The sum over a batch, for whichever labels each sample has."""
    wanted = torch.tensor([[one.worth, one.ruling, one.unseen] for one in batch])
    errors = functional.binary_cross_entropy_with_logits(answers.whole[:, :3], wanted.nan_to_num(), reduction="none")
    error = (errors * ~wanted.isnan() * torch.tensor([1.0, 2.0, 1.0])).sum()
    kinds = torch.tensor([KINDS.index(one.kind) if one.kind in KINDS else -100 for one in batch])
    error = error + 0.15 * functional.cross_entropy(answers.whole[:, 3:], kinds, reduction="sum")
    width = answers.present.shape[1]
    point, remedy = (padded([getattr(one, name) for one in batch], False, width) for name in ("point", "remedy"))
    for column, (holds, share) in enumerate([(point, 0.4), (remedy, 0.15)]):
        chances = answers.each[..., column].masked_fill(~answers.present, -1e4).log_softmax(1)
        error = error - share * (chances.masked_fill(~holds, -1e4).logsumexp(1) * holds.any(1)).sum()
    # A ruling's other sentences often say the same as its key, so they are no examples of what is not one.
    counted = answers.present & ~wanted[:, 1:2].isnan() & (point | ~point.any(1, keepdim=True))
    errors = functional.binary_cross_entropy_with_logits(answers.each[..., 2], point.float(), reduction="none")
    return error + 0.25 * (errors * counted).sum()


def taught(teacher: Teacher, samples: list[Sample], epochs: int = EPOCHS, rate: float = RATE) -> Iterator[int]:
    """Train it, and give the number of each epoch as it ends."""
    reach = [within_reach(one.passage) for one in samples]
    plan = [batches([sum(map(len, passage)) for passage in reach], BATCH_PIECES) for _ in range(epochs)]
    heads = [weights for name, weights in teacher.named_parameters() if not name.startswith("encoder")]
    body = [weights for weights in teacher.encoder.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [rate, 5 * rate],
        sum(map(len, plan)),
        pct_start=0.09,
        anneal_strategy="linear",
        cycle_momentum=False,
        final_div_factor=0.11,  # it ends at about a third of its highest rate
    )
    for number, epoch in enumerate(plan):
        teacher.train()
        for batch in epoch:
            error = error_against_labels(teacher([reach[n] for n in batch]), [samples[n] for n in batch])
            (error / 24).backward()
            nn.utils.clip_grad_norm_(teacher.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        yield number


@torch.inference_mode()
def asked(model: nn.Module, passages: Sequence[Passage]) -> Iterator[tuple[int, Answers]]:
    """A model's answers for each passage alone, with its number. They come in any order."""
    model.eval()
    for batch in batches([sum(map(len, passage)) for passage in passages], BATCH_PIECES):
        whole, each, present, whole_vectors, each_vectors = model([passages[n] for n in batch])
        for row, number in enumerate(batch):
            there = present[row]
            yield number, Answers(whole[row], each[row][there], there, whole_vectors[row], each_vectors[row][there])
