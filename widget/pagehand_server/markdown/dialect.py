"""Parses Markdown as models write it. The frame's `markdown/syntax.js` has the same rules."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import reference
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Thai, Hangul, Han and kana, with their punctuation and the full-width forms.
_CJK = (
    "[\u0e00-\u0e7f\u1100-\u11ff\u2e80-\u2fdf\u3001-\u9fff\uac00-\ud7ff\uf900-\ufaff"
    "\uff00-\uffef\U00020000-\U0003ffff]"
)
# CommonMark needs a space outside `**Note:**`, but these scripts put none between words. So a
# noncharacter, which the parser treats as a letter, is put on each side of the mark.
_BESIDE_CJK = re.compile(rf"(?<={_CJK})(\*+|~~)(?=[^\s*~])|(?<=[^\s*~\\])(\*+|~~)(?={_CJK})")
_PAD = "\ufdd0"
_PAD_IN_ADDRESS = "%EF%B7%90"
# Two more noncharacters stand in for characters that the parser would take as markup and lose.
_PIPE, _MORE_THAN = "\ufdd1", "\ufdd2"
_RESTORED = str.maketrans({_PAD: "", _PIPE: "|", _MORE_THAN: ">"})
_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
_COMPARISON = re.compile(r"^( *(?:[-*+]|\d+[.)]) +)>(?==? ?[$€£¥]?\d)", re.MULTILINE)
_PRODUCT = re.compile(r"(?<=\d)\*(?=\d)")
_BREAK = re.compile(r"</?br\s*/?>\n?", re.IGNORECASE)
_SCRIPT = re.compile(r"<(su[bp])>([^<]{1,80})</\1>|\[\^([\w-]{1,20})\](?::(?= ))?", re.ASCII)
_FORMULA = re.compile(r"\$\$([^$]{1,2000})\$\$|\\\((.{1,500}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)


def unspaced_emphasis(parser: MarkdownIt) -> None:
    """A markdown-it plugin that makes emphasis work beside CJK text and punctuation."""
    parser.core.ruler.before("inline", "pad", _pad)
    parser.core.ruler.after("inline", "unpad", lambda state: _unpad(state.tokens))


def dialect(parser: MarkdownIt) -> None:
    """A markdown-it plugin for the rest of what models write.

    It adds `unspaced_emphasis`, `<br>`, `<sub>`, `<sup>`, footnotes, formulas, and products such as
    2*3.
    """
    parser.use(unspaced_emphasis)
    parser.core.ruler.before("block", "prepare", _prepare)
    parser.inline.ruler.before("escape", "dialect", _inline)
    # A footnote must not be read as a link's definition, which would hide it.
    parser.block.ruler.at(
        "reference",
        lambda state, line, end, silent: (
            not state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
            and reference(state, line, end, silent)
        ),
    )


def _prepare(state: StateCore) -> None:
    """Hides two false marks from the parser: `|` in a cell's code, and `>` in `- > 5 kg`."""

    def code(found: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", _PIPE, found[0])

    text = _ROW.sub(lambda row: re.sub("`[^`]+`", code, row[0]), state.src)
    state.src = _COMPARISON.sub(rf"\1{_MORE_THAN}", text)


def _pad(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.content = _BESIDE_CJK.sub(rf"{_PAD}\g<0>{_PAD}", token.content)


def _unpad(tokens: list[Token]) -> None:
    for token in tokens:
        token.content = token.content.translate(_RESTORED)
        for name, value in token.attrs.items():
            if isinstance(value, str):
                token.attrs[name] = value.translate(_RESTORED).replace(_PAD_IN_ADDRESS, "")
        _unpad(token.children or [])


def _inline(state: StateInline, silent: bool) -> bool:
    """Parses the dialect's inline syntax.

    Each of `parts` is a token's type, tag, nesting and content.
    """
    where = (state.src, state.pos, state.posMax)
    if found := _PRODUCT.match(*where):
        parts = [("text", "", 0, "*")]
    elif found := _BREAK.match(*where):
        parts = [("hardbreak", "br", 0, "")]
    elif not silent and (found := _SCRIPT.match(*where)):
        # In silent mode the parser is looking for the end of a link's text, and must see its
        # brackets.
        tag, text = found[1] or "sup", found[2] or found[3]
        parts = [("script_open", tag, 1, ""), ("text", "", 0, text), ("script_close", tag, -1, "")]
    elif (found := _FORMULA.match(*where)) and (found[2] or re.search(r"[\\^_=]", found[0][2:-2])):
        parts = [("code_inline", "code", 0, found[0][2:-2].strip())]
    else:
        return False
    for kind, tag, nesting, content in [] if silent else parts:
        state.push(kind, tag, nesting).content = content  # type: ignore[arg-type]
    state.pos = found.end()
    return True
