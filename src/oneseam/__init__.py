"""Make one small refactoring step provably safe."""
