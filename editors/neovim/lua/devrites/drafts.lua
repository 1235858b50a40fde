-- What the user has written for a question and is not recorded yet.

local files = require('devrites.files')
local root = require('devrites.root')

local M = {}

---@class devrites.Draft
---@field text string
---@field typed? string The answer in the file from which the text began.

---By the name of each draft's file.
---@type table<string, devrites.Draft>
local drafts = {}

---The file in which a text of several lines is written. It outlives Neovim, as Git's COMMIT_EDITMSG does.
---@param name string The command.
---@param argument devrites.Argument
---@return string
function M.path(name, argument)
  local key = vim.fn.sha256(table.concat({ name, root.workspace_of(argument.uri), argument.id }, '\n'))
  local file = ('%s-%s.md'):format(argument.id:gsub('[^%w-]', '_'):sub(1, 40), key:sub(1, 12))
  return vim.fs.joinpath(vim.fn.stdpath('state') --[[@as string]], 'devrites', file)
end

---@param name string
---@param argument devrites.Argument
---@return devrites.Draft?
function M.get(name, argument)
  local path = M.path(name, argument)
  if drafts[path] then
    return drafts[path]
  end
  local saved = vim.trim(files.normalize(files.read(path) or ''))
  return saved ~= '' and { text = saved } or nil
end

---@param name string
---@param argument devrites.Argument
---@param draft devrites.Draft
function M.keep(name, argument, draft)
  drafts[M.path(name, argument)] = vim.trim(draft.text) ~= '' and draft or nil
end

---@param name string
---@param argument devrites.Argument
function M.discard(name, argument)
  local path = M.path(name, argument)
  drafts[path] = nil
  os.remove(path)
end

return M
