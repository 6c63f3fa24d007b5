"""Flow analysis, guards, seam search, the codemod and its proof. Bytes in, bytes out."""
