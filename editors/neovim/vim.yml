# What selene may assume of Neovim. lua-language-server checks the use of `vim` itself.
base: lua51
globals:
  vim:
    any: true
