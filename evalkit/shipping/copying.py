"""Copies as much of evalkit's own source as the shipped code can reach, so that there is less to review."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class _Module:
    def __init__(self, name: str) -> None:
        parts = name.split(".")[1:]
        self.file = (
            Path(*parts, "__init__.py") if _PACKAGE.joinpath(*parts).is_dir() else Path(*parts).with_suffix(".py")
        )
        self.text = (_PACKAGE / self.file).read_text(encoding="utf-8")
        self.body = ast.parse(self.text).body
        self.needed: set[str] = set()  # its own names, and those that it imports

    def used(self, attributes: set[str]) -> Iterator[ast.AST]:
        """A method is taken to be used if anything has an attribute of its name."""
        for statement in (each for each in self.body if _defined_by(each) & self.needed):
            if isinstance(statement, ast.ClassDef):
                yield from (*statement.bases, *statement.decorator_list)
                yield from (each for each in statement.body if not _is_unused(each, attributes))
            else:
                yield statement

    def shortened(self, attributes: set[str]) -> str:
        lines: list[str | None] = list(self.text.splitlines())

        def replace(node: ast.stmt, text: str | None = None) -> None:
            start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
            while (
                text is None
                and start
                and not isinstance(node, ast.Import | ast.ImportFrom)
                and _leads_in(lines[start - 1])
            ):
                start -= 1
            lines[start : node.end_lineno] = [text, *[None] * ((node.end_lineno or 0) - start - 1)]

        for statement in self.body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                replace(statement, self._import(statement))
            elif (names := _defined_by(statement)) and not names & self.needed:
                replace(statement)
            elif isinstance(statement, ast.ClassDef):
                for method in (each for each in statement.body if _is_unused(each, attributes)):
                    replace(method)
        return "".join(f"{line}\n" for line in lines if line is not None)

    def _import(self, statement: ast.Import | ast.ImportFrom) -> str | None:
        """Relative, so that the copy works wherever it is put."""
        if not (names := [each for each in statement.names if (each.asname or each.name) in self.needed]):
            return None
        if isinstance(statement, ast.Import):
            return ast.unparse(ast.Import(names))
        package, _, inner = str(statement.module).partition(".")
        level = len(self.file.parts) if package == "evalkit" else 0
        return ast.unparse(ast.ImportFrom(inner if level else statement.module, names, level))


def _leads_in(line: str | None) -> bool:
    return line is not None and (not line.strip() or line.lstrip().startswith("#"))


def _is_unused(member: ast.stmt, attributes: set[str]) -> bool:
    is_called_by_others = isinstance(member, _Function) and (member.name.startswith("__") or member.name in attributes)
    return isinstance(member, _Function) and not is_called_by_others


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _Function | ast.ClassDef):
        return {statement.name}
    is_an_assignment = isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)
    nodes = ast.walk(statement) if is_an_assignment else ()
    return {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


class _Reach:
    def __init__(self) -> None:
        self.modules: dict[str, _Module] = {}
        self.attributes: set[str] = set()

    def need(self, module: str, *names: str) -> _Module:
        if module not in self.modules:
            self.modules[module] = _Module(module)
        self.modules[module].needed.update(names)
        return self.modules[module]

    def spread(self) -> None:
        size = None
        while size != (size := len(self.attributes) + sum(len(each.needed) for each in self.modules.values())):
            for module in list(self.modules.values()):
                self._follow(module)

    def _follow(self, module: _Module) -> None:
        dotted = defaultdict(set)
        for node in (node for each in module.used(self.attributes) for node in ast.walk(each)):
            if isinstance(node, ast.Name):
                module.needed.add(node.id)
            elif isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
                dotted[getattr(node.value, "id", None)].add(node.attr)
        for statement in module.body:
            if isinstance(statement, ast.ImportFrom) and (source := str(statement.module)).startswith("evalkit"):
                for each in (each for each in statement.names if (each.asname or each.name) in module.needed):
                    is_a_module = _PACKAGE.joinpath(*source.split(".")[1:], f"{each.name}.py").is_file()
                    self.need(*((f"{source}.{each.name}", *dotted[each.name]) if is_a_module else (source, each.name)))


def shipped_sources(names: Iterable[tuple[str, str]]) -> dict[Path, str]:
    """Of what these names need, each given after its module. The sources are by their path inside the package."""
    reach = _Reach()
    for module, name in names:
        reach.need(module, name)
    reach.attributes |= {"close", "aclose"}  # which httpx calls
    reach.spread()
    sources = {each.file: each.shortened(reach.attributes) for each in reach.modules.values()}
    for folder in {folder for file in sources for folder in file.parents[:-1]}:
        sources.setdefault(folder / "__init__.py", _Module(".".join(("evalkit", *folder.parts))).shortened(set()))
    return sources
