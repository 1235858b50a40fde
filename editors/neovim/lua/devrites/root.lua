-- The project and the workspace that a path under `.devrites` belongs to.

local M = {}

M.NAME = '.devrites'

---The one name of `path`, however it was reached.
---@param path string
---@return string
function M.real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path, { expand_env = false })
end

---Plugins name their virtual buffers by URL.
---@param name string
---@return boolean
function M.is_url(name)
  return name:find('^%a[%w+.-]+://') ~= nil
end

---The project whose `.devrites` folder holds the file `path`.
---@param path string
---@return string?
function M.of_file(path)
  if M.is_url(path) then
    return nil
  end
  for folder in vim.fs.parents(path) do
    if vim.fs.basename(folder) == M.NAME then
      return M.real(vim.fs.dirname(folder))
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

---The project of the workspace that is or holds `uri`.
---@param uri string
---@return string
function M.project_of(uri)
  local path = vim.fs.normalize(vim.uri_to_fname(uri), { expand_env = false })
  return M.of_file(path) or path
end

return M
