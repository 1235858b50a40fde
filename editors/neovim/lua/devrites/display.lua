-- Showing text that comes from the user's files.

local M = {}

local PREFIX = 'DevRites: '

---`text` on one line. Neovim would take a control character in a prompt's default for a key press.
---@param text string
---@return string
function M.plain(text)
  return (text:gsub('%c', ' '))
end

---The start of `text`, in at most `width` screen cells.
---@param text string
---@param width integer
---@return string
function M.fit(text, width)
  text = M.plain(text)
  if vim.fn.strdisplaywidth(text) <= width then
    return text
  end
  text = vim.fn.strcharpart(text, 0, width, true)
  while text ~= '' and vim.fn.strdisplaywidth(text) >= width do
    text = vim.fn.slice(text, 0, -1)
  end
  return text .. '…'
end

---@param lines string[]
---@param level integer
function M.tell(lines, level)
  vim.notify(PREFIX .. table.concat(vim.tbl_map(M.plain, lines), '\n'), level)
end

---Warns in one screen line that ends with `tail`. A longer message would stop the user's typing with "Press ENTER".
---@param text string
---@param tail string
function M.interject(text, tail)
  M.tell({ M.fit(text, vim.v.echospace - #PREFIX - #tail) .. tail }, vim.log.levels.WARN)
end

return M
