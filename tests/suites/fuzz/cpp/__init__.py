"""Programs in C++: those in C, with more types and statements."""
