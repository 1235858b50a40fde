---@brief
---
--- A language server for the files under `.devrites/`: it checks them, and records answers to the agent's questions.
---
--- This file works on its own. The plugin in the server's `editors/neovim` adds prompts, a picker and a statusline.

---@type vim.lsp.Config
local config = {
  cmd = { 'devrites-lsp' },
  filetypes = { 'markdown', 'devrites', 'toml' },
  root_dir = function(bufnr, on_dir)
    local path = vim.api.nvim_buf_get_name(bufnr)
    -- Plugins name their virtual buffers by URL.
    if path:find('^%a[%w+.-]+://') then
      return
    end
    for folder in vim.fs.parents(path) do
      if vim.fs.basename(folder) == '.devrites' then
        local project = vim.fs.dirname(folder)
        on_dir(vim.fs.normalize(vim.uv.fs_realpath(project) or project, { expand_env = false }))
        return
      end
    end
  end,
  init_options = { worktrees = true },
  settings = { devrites = { gate = false } },
}

local has_plugin = #vim.api.nvim_get_runtime_file('lua/devrites/config.lua', false) > 0
return has_plugin and vim.tbl_deep_extend('error', config, require('devrites.config')) or config
