//! Writing plugins: the scaffold, the test runner, the examples and the tutorial.
