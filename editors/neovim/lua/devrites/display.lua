-- Showing text that comes from the user's files.

local M = {}

local PREFIX = 'DevRites: '
local RETRY_MS = 300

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
  return text:gsub('[: ]+$', '') .. '…'
end

---@param lines string[]
---@param level integer
function M.tell(lines, level)
  vim.notify(PREFIX .. table.concat(vim.tbl_map(M.plain, lines), '\n'), level)
end

---@class devrites.Choice
---@field label string
---@field act fun()

---@param prompt string
---@param choices devrites.Choice[]
---@param on_cancel? fun()
function M.choose(prompt, choices, on_cancel)
  vim.ui.select(choices, {
    prompt = M.plain(prompt),
    kind = 'devrites',
    format_item = function(choice)
      return M.plain(choice.label)
    end,
  }, function(choice)
    if choice then
      choice.act()
    elseif on_cancel then
      on_cancel()
    end
  end)
end

---"-- INSERT --" and its like would overwrite a message before it is seen.
local function hide_current_mode()
  if vim.o.showmode and vim.fn.mode() ~= 'n' then
    vim.o.showmode = false
    vim.api.nvim_create_autocmd('ModeChanged', { pattern = '*:n', once = true, command = 'set showmode' })
  end
end

---Warns in one screen line that ends with `tail`. A longer message would stop the user's typing with "Press ENTER".
---@param text string
---@param tail string
function M.interject(text, tail)
  -- A command line or a prompt covers the message area.
  if vim.fn.mode():find('^[cr]') then
    vim.defer_fn(function()
      M.interject(text, tail)
    end, RETRY_MS)
    return
  end
  hide_current_mode()
  M.tell({ M.fit(text, vim.v.echospace - #PREFIX - #tail) .. tail }, vim.log.levels.WARN)
end

return M
