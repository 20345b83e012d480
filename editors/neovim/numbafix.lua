-- Save as ~/.config/nvim/lsp/numbafix.lua, and add `vim.lsp.enable("numbafix")` to init.lua.
return {
  cmd = { "numbafix", "server" },
  filetypes = { "python" },
  root_markers = { "pyproject.toml", "setup.py", ".git" },
}
