"""Imports, re-exports and star imports: what a name in a module means."""

import posixpath
from collections.abc import Iterator, Mapping

from oneseam.graph.facts import TOP_PACKAGE
from oneseam.graph.layout import Importer, Layout, Location
from oneseam.graph.resolver.cells import Cell, Flow
from oneseam.graph.resolver.values import File, Module


class Modules:
    def __init__(self, flow: Flow, layout: Layout, files: Mapping[str, File]) -> None:
        self._flow = flow
        self._layout = layout
        self._files = files
        self._known: dict[Location, Module] = {}
        self._stars: dict[File, list[tuple[Module, bool]]] = {}
        for file in files.values():
            self._locate_imports(file)

    def find(self, importer: Importer, level: int, name: str) -> Module | None:
        location = self._layout.find(importer, level, name)
        return self._at(location) if location else None

    def submodule(self, package: Module, name: str) -> Module | None:
        location = self._layout.inside(package.location.folders, name)
        return self._at(location) if location else None

    def _at(self, location: Location) -> Module:
        if location not in self._known:
            self._known[location] = Module(location, self._files.get(location.path or ""))
        return self._known[location]

    def _locate_imports(self, file: File) -> None:
        facts = file.facts
        importer = Importer(posixpath.dirname(file.path), facts.is_script, facts.edits_sys_path)
        file.imported = [self.find(importer, fact.level, fact.module) for fact in facts.imports]
        self._stars[file] = [
            (module, fact.conditional)
            for fact, module in zip(facts.imports, file.imported, strict=True)
            if module and fact.name == "*"
        ]

    def connect(self, file: File) -> None:
        flow, facts, cells = self._flow, file.facts, file.cells
        itself = self._at(self._layout.of_file(file.path))
        for fact, module in zip(facts.imports, file.imported, strict=True):
            if module and fact.name in ("", TOP_PACKAGE):
                flow.add(cells[fact.cell], module)
            elif module is itself and (submodule := self.submodule(itself, fact.name)):
                flow.add(cells[fact.cell], submodule)
            elif module and fact.name != "*":
                flow.alias(self.member(module, fact.name), cells[fact.cell])
        for name in facts.globals:
            # Both ways, since a function that declares the name global assigns to it.
            member = self.member(itself, name.name)
            flow.alias(member, cells[name.cell])
            flow.alias(cells[name.cell], member)
        for shadow in facts.shadows:
            module = file.imported[shadow.import_index]
            if module and self._exports(module, shadow.name, set()):
                flow.alias(self.member(module, shadow.name), cells[shadow.cell])
            else:
                flow.alias(cells[shadow.before], cells[shadow.cell])

    def member(self, module: Module, name: str) -> Cell:
        if cell := module.members.get(name):
            return cell
        cell = module.members[name] = Cell()
        file = module.file
        if file and name in file.facts.names:
            self._flow.alias(file.cells[file.facts.names[name]], cell)
            return cell
        for source in self._star_sources(file, name) if file else ():
            self._flow.alias(self.member(source, name), cell)
        if submodule := self.submodule(module, name):
            self._flow.add(cell, submodule)
        return cell

    def _star_sources(self, file: File, name: str) -> Iterator[Module]:
        """The last star import that has the name wins, unless it may not have run."""
        for module, conditional in reversed(self._stars[file]):
            if self._exports(module, name, {file}):
                yield module
                if not conditional:
                    return

    def _exports(self, module: Module, name: str, seen: set[File]) -> bool:
        file = module.file
        if not file or file in seen:
            return False
        if file.facts.exports is not None:
            return name in file.facts.exports
        seen.add(file)
        return not name.startswith("_") and (
            name in file.facts.names or any(self._exports(star, name, seen) for star, _ in self._stars[file])
        )

    def imports_of(self, file: File) -> dict[str, bool]:
        """The files that this one imports, and whether it does so as it loads."""
        found: dict[str, bool] = {}
        for fact, module in zip(file.facts.imports, file.imported, strict=True):
            if module and fact.name != TOP_PACKAGE:
                path = ((fact.name and self.submodule(module, fact.name)) or module).location.path
                if path and path != file.path:
                    found[path] = fact.eager or found.get(path, False)
        return found
