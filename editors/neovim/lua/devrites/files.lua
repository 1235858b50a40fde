-- A file's bytes, and putting them into a buffer.

local M = {}

local BOM = '\239\187\191'

---@diagnostic disable-next-line: deprecated (Neovim 0.11 has only the old name)
local diff = vim.text.diff or vim.diff

---@param path string
---@return string? bytes Nil if the file cannot be read.
function M.read(path)
  local file = io.open(path, 'rb')
  if not file then
    return nil
  end
  local bytes = file:read('*a')
  file:close()
  return bytes
end

---`text` without a BOM, and with LF after every line, the last one too.
---@param text string
---@return string
function M.normalize(text)
  text = text:gsub('^' .. BOM, ''):gsub('\r\n', '\n')
  return vim.endswith(text, '\n') and text or text .. '\n'
end

---@param text string
---@return string[]
local function split_lines(text)
  return vim.split((text:gsub('\n$', '')), '\n', { plain = true })
end

---@param lines string[]
---@return string
local function join_lines(lines)
  return table.concat(lines, '\n') .. '\n'
end

---@param bufnr integer
---@return string
function M.text_of(bufnr)
  return join_lines(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true))
end

---@class devrites.Hunk
---@field first integer The index, from 0, of the first line to replace.
---@field count integer How many lines to replace.
---@field lines string[] What replaces them.

---The changes from `old` to `new`, the last one first, so that none shifts the next.
---@param old string
---@param new string
---@return devrites.Hunk[]
local function hunks_between(old, new)
  local new_lines = split_lines(new)
  local hunks = {}
  local differences = diff(old, new, { result_type = 'indices' })
  ---@cast differences integer[][]
  for _, indices in ipairs(differences) do
    local old_start, old_count, new_start, new_count = unpack(indices)
    table.insert(hunks, 1, {
      -- The start of an insertion is the line before it.
      first = old_count == 0 and old_start or old_start - 1,
      count = old_count,
      lines = vim.list_slice(new_lines, new_start, new_start + new_count - 1),
    })
  end
  return hunks
end

---Makes the buffer what Neovim would read from a file of these bytes. Unchanged lines keep their marks.
---@param bufnr integer
---@param bytes string
function M.put(bufnr, bytes)
  local text = bytes:gsub('^' .. BOM, '')
  local is_dos = text:find('\r\n') ~= nil and not text:gsub('\r\n', ''):find('\n')
  if is_dos then
    text = text:gsub('\r\n', '\n')
  end
  for _, hunk in ipairs(hunks_between(M.text_of(bufnr), join_lines(split_lines(text)))) do
    vim.api.nvim_buf_set_lines(bufnr, hunk.first, hunk.first + hunk.count, true, hunk.lines)
  end
  local options = vim.bo[bufnr]
  options.fileencoding = 'utf-8'
  options.fileformat = is_dos and 'dos' or 'unix'
  options.bomb = vim.startswith(bytes, BOM)
  options.endofline = vim.endswith(bytes, '\n')
end

return M
