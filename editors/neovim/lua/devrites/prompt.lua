-- Asking for a text through `vim.ui.input`, which takes one line, without losing any other.

local display = require('devrites.display')

local M = {}

---What stands for a line break while the text is in the prompt.
local BREAK = '⏎'

---Neovim's own prompt is the command line. Those of plugins are floating windows.
---@return boolean
local function is_in_prompt()
  local is_floating = vim.api.nvim_win_get_config(0).relative ~= ''
  return vim.fn.getcmdtype() == '@' or (is_floating and vim.list_contains({ 'prompt', 'nofile' }, vim.bo.buftype))
end

---@param title string
---@param context devrites.Reference[]
---@return string
local function with_context(title, context)
  local lines = display.context(context)
  if #lines == 0 then
    return title
  elseif display.takes_lines(vim.ui.input) then
    return table.concat(lines, '\n') .. '\n' .. title
  end
  -- A plugin cuts a long title off, so the question goes first.
  return ('%s · %s: '):format(title:gsub(': $', ''), table.concat(lines, ' · '))
end

---@param title string
---@param context devrites.Reference[]
---@param default string?
---@param on_text fun(text: string) Not called if the user cancels.
function M.ask(title, context, default, on_text)
  local has_breaks = default ~= nil and default:find('\n') ~= nil
  local is_open = true

  -- Neovim would paste only the first line.
  local paste = vim.paste
  ---@param lines string[]
  ---@param phase -1|1|2|3
  ---@return boolean
  local function paste_as_one_line(lines, phase)
    if is_open and #lines > 1 and is_in_prompt() then
      has_breaks = true
      return paste({ table.concat(lines, BREAK) }, phase)
    end
    return paste(lines, phase)
  end
  vim.paste = paste_as_one_line

  local options = {
    prompt = with_context(display.plain(title), context),
    default = default and display.plain((default:gsub('\n', BREAK))),
  }
  vim.ui.input(options, function(text)
    is_open = false
    if vim.paste == paste_as_one_line then
      vim.paste = paste
    end
    display.clear()
    if text then
      -- CTRL-R puts a carriage return between the lines of a register.
      text = text:gsub('\r\n?', '\n')
      on_text(has_breaks and text:gsub(BREAK, '\n') or text)
    end
  end)
end

return M
