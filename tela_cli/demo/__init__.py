"""The files that `tela demo` copies into its folder."""
