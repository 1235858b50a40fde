-- Finding projects and workspaces, by the server's rules.

local git = require('devrites.git')

local M = {}

local ROOT = '.devrites'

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
    if vim.fs.basename(folder) == ROOT then
      return M.real(vim.fs.dirname(folder))
    end
  end
end

---@param folder string
---@return boolean
local function is_project(folder)
  return vim.fn.isdirectory(vim.fs.joinpath(folder, ROOT)) == 1
end

---The nearest project at or above `folder`, up to the top of its Git worktree.
---@param folder string
---@param with_worktrees boolean Whether a folder also counts if it is a project in another worktree.
---@return string?
function M.of_folder(folder, with_worktrees)
  folder = M.real(folder)
  local checkout = git.checkout_of(folder)
  local candidates = {}
  for candidate in vim.fs.parents(vim.fs.joinpath(folder, ROOT)) do
    if is_project(candidate) then
      return candidate
    end
    table.insert(candidates, candidate)
    if checkout and candidate == checkout.top then
      break
    end
  end
  if not checkout or not with_worktrees then
    return nil
  end
  local tops = git.worktrees(checkout)
  for _, candidate in ipairs(candidates) do
    for _, top in ipairs(tops) do
      if is_project(vim.fs.joinpath(top, candidate:sub(#checkout.top + 1))) then
        return candidate
      end
    end
  end
end

---A name that `project` shares with its counterparts in the other worktrees, and with no other project.
---@param project string
---@return string
function M.family_of(project)
  local checkout = git.checkout_of(project)
  return checkout and checkout.common .. '\n' .. project:sub(#checkout.top + 1) or project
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
