-- The worktrees of a Git repository, read from its files.

local files = require('devrites.files')

local M = {}

---@class devrites.Checkout
---@field top string The worktree's own folder.
---@field common string The folder in which Git keeps what all the worktrees share.

---The existing path that one of Git's one-line files names. It may be relative to that file.
---@param file string
---@param prefix? string What stands before the path.
---@return string?
local function path_in(file, prefix)
  local path = (files.read(file) or ''):match('^' .. (prefix or '') .. '([^\r\n]+)')
  if not path then
    return nil
  end
  local is_absolute = path:find('^[/\\]') or path:find('^%a:')
  local real = vim.uv.fs_realpath(is_absolute and path or vim.fs.joinpath(vim.fs.dirname(file), path))
  return real and vim.fs.normalize(real, { expand_env = false })
end

---The worktree that is or holds `folder`.
---@param folder string
---@return devrites.Checkout?
function M.checkout_of(folder)
  for top in vim.fs.parents(vim.fs.joinpath(folder, '.git')) do
    local dot_git = vim.fs.joinpath(top, '.git')
    if vim.uv.fs_stat(dot_git) then
      local own = path_in(dot_git, 'gitdir: ') or dot_git
      return { top = top, common = path_in(vim.fs.joinpath(own, 'commondir')) or own }
    end
  end
end

---The folders of all the worktrees that are still there.
---@param checkout devrites.Checkout
---@return string[]
function M.worktrees(checkout)
  local tops = {}
  if vim.fs.basename(checkout.common) == '.git' then
    table.insert(tops, vim.fs.dirname(checkout.common))
  end
  local records = vim.fs.joinpath(checkout.common, 'worktrees')
  local listing = vim.uv.fs_scandir(records)
  local name = listing and vim.uv.fs_scandir_next(listing)
  while listing and name do
    local dot_git = path_in(vim.fs.joinpath(records, name, 'gitdir'))
    if dot_git then
      table.insert(tops, vim.fs.dirname(dot_git))
    end
    name = vim.uv.fs_scandir_next(listing)
  end
  return tops
end

return M
