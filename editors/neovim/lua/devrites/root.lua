-- Finding projects and workspaces, by the server's rules.

local M = {}

local ROOT = '.devrites'

---The one name of `path`, however it was reached.
---@param path string
---@return string
function M.real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path, { expand_env = false })
end

---The project whose `.devrites` folder holds the file `path`.
---@param path string
---@return string?
function M.of_file(path)
  -- Plugins name their virtual buffers by URL.
  if path:find('^%a[%w+.-]+://') then
    return nil
  end
  for folder in vim.fs.parents(path) do
    if vim.fs.basename(folder) == ROOT then
      return M.real(vim.fs.dirname(folder))
    end
  end
end

---The nearest project at or above the working directory, up to the top of its Git repository.
---@return string?
function M.of_working_directory()
  local here = vim.uv.cwd()
  if not here then
    return nil
  end
  for folder in vim.fs.parents(vim.fs.joinpath(here, ROOT)) do
    if vim.fn.isdirectory(vim.fs.joinpath(folder, ROOT)) == 1 then
      return M.real(folder)
    elseif vim.uv.fs_stat(vim.fs.joinpath(folder, '.git')) then
      return nil
    end
  end
end

---The folder of the workspace that is or holds `uri`.
---@param uri string
---@return string
function M.workspace_of(uri)
  local path = vim.fs.normalize(vim.uri_to_fname(uri), { expand_env = false })
  return M.real(path:match('^.*/%.devrites/[^/]+/[^/]+') or path)
end

return M
