-- Showing text that comes from the user's files.

local M = {}

local PREFIX = 'DevRites: '
local RETRY_MS = 300
local MAX_REFERENCES = 5
local REFERENCE_WIDTH = 150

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

---`text` in lines of at most `width` screen cells, broken at spaces where it has any.
---@param text string
---@param width integer
---@return string[]
function M.wrap(text, width)
  local lines = {}
  local rest = M.plain(text)
  while vim.fn.strdisplaywidth(rest) > width do
    local line = vim.fn.strcharpart(rest, 0, width, true)
    while vim.fn.strdisplaywidth(line) > width do
      line = vim.fn.slice(line, 0, -1)
    end
    line = line:match('^.+ ') or line
    table.insert(lines, line)
    rest = rest:sub(#line + 1)
  end
  table.insert(lines, rest)
  return lines
end

---@param option devrites.Option
---@return string
function M.option(option)
  local recommended = option.recommended and ' (recommended)' or ''
  return option.text .. recommended .. (option.rationale and ' — ' .. option.rationale or '')
end

---@param reference devrites.Reference
---@return string
function M.reference(reference)
  local state = reference.built == nil and '' or reference.built and ' (built)' or ' (not built)'
  return ('%s%s: %s'):format(reference.id, state, reference.text)
end

---What the ids in a question stand for, in as few lines as a prompt has room for.
---@param references devrites.Reference[]
---@return string[]
function M.context(references)
  local lines, others = {}, {}
  for index, reference in ipairs(references) do
    if index <= MAX_REFERENCES then
      table.insert(lines, M.fit(M.reference(reference), REFERENCE_WIDTH))
    else
      table.insert(others, reference.id)
    end
  end
  if #others > 0 then
    table.insert(lines, M.fit('Also ' .. table.concat(others, ', '), REFERENCE_WIDTH))
  end
  return lines
end

---Neovim's own lists and prompts take a title of several lines. A plugin's may refuse one.
---@param dialog function `vim.ui.select` or `vim.ui.input`.
---@return boolean
function M.takes_lines(dialog)
  return debug.getinfo(dialog, 'S').source:find('vim[/\\]ui%.?l?u?a?$') ~= nil
end

---How long ago the server's `time` was, as in "7 h ago".
---@param time string? In UTC.
---@return string?
function M.ago(time)
  local year, month, day, hour, min = (time or ''):match('^(%d+)-(%d+)-(%d+)T(%d+):(%d+)')
  if not year then
    return nil
  end
  -- `os.time` takes both for local time, and the two errors cancel out.
  local past = os.time({ year = year, month = month, day = day, hour = hour, min = min, isdst = false })
  local now = os.time(os.date('!*t') --[[@as osdateparam]])
  local minutes = math.floor((now - (past or now)) / 60)
  -- The time is given to the minute, so one minute may be none.
  if minutes < 2 then
    return 'just now'
  elseif minutes < 60 then
    return minutes .. ' min ago'
  elseif minutes < 48 * 60 then
    return math.floor(minutes / 60) .. ' h ago'
  end
  return math.floor(minutes / (24 * 60)) .. ' days ago'
end

---How far a running workspace is, and when it last changed: an agent that has died looks like one at work.
---@param workspace devrites.Workspace
---@return string
function M.progress(workspace)
  local slices, age = workspace.slices, M.ago(workspace.last_change)
  local built = slices and (' %d/%d'):format(slices.built, slices.total) or ''
  return (workspace.phase or 'no phase') .. built .. (age and ', ' .. age or '')
end

---Wipes a list or a prompt off the screen. Neovim would otherwise hold it there with "Press ENTER".
function M.clear()
  vim.cmd.redraw()
end

---@param lines string[]
---@param level integer
function M.tell(lines, level)
  vim.notify(PREFIX .. table.concat(vim.tbl_map(M.plain, lines), '\n'), level)
end

---Whether a message fits on the one line that Neovim shows without "Press ENTER".
---@param text string
---@return boolean
function M.has_room(text)
  return vim.fn.strdisplaywidth(PREFIX .. M.plain(text)) <= vim.v.echospace
end

---`text`, cut so that it and `tail` have room.
---@param text string
---@param tail string
---@return string
local function one_line(text, tail)
  local room = vim.v.echospace - #PREFIX
  return M.fit(M.fit(text, room - vim.fn.strdisplaywidth(tail)) .. tail, room)
end

---Says in one screen line, which ends with `tail`, how the user's action went.
---@param text string
---@param tail? string
function M.inform(text, tail)
  M.clear()
  M.tell({ one_line(text, tail or '') }, vim.log.levels.INFO)
end

---Puts a text of any length into `:messages`, without stopping the user to read it.
---@param text string
function M.remember(text)
  local more = vim.o.more
  vim.o.more = false
  -- Only within one command line does the redraw come before "Press ENTER".
  vim.cmd(('echomsg %s | redraw'):format(vim.fn.string(PREFIX .. M.plain(text))))
  vim.o.more = more
end

---@class devrites.Choice
---@field label string
---@field act fun()

---@param prompt string
---@param choices devrites.Choice[]
---@param more? { context?: devrites.Reference[], on_cancel?: fun() }
function M.choose(prompt, choices, more)
  more = more or {}
  local lines = { M.plain(prompt), unpack(M.context(more.context or {})) }
  vim.ui.select(choices, {
    prompt = table.concat(lines, M.takes_lines(vim.ui.select) and '\n  ' or ' · '),
    kind = 'devrites',
    format_item = function(choice)
      return M.plain(choice.label)
    end,
  }, function(choice)
    M.clear()
    if choice then
      choice.act()
    elseif more.on_cancel then
      more.on_cancel()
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

---Whether a command line or a prompt covers the message area.
---@return boolean
function M.is_covered()
  return vim.fn.mode():find('^[cr]') ~= nil
end

---Warns in one screen line that ends with `tail`. A longer message would stop the user's typing with "Press ENTER".
---@param text string
---@param tail string
function M.interject(text, tail)
  if M.is_covered() then
    vim.defer_fn(function()
      M.interject(text, tail)
    end, RETRY_MS)
    return
  end
  hide_current_mode()
  M.tell({ one_line(text, tail) }, vim.log.levels.WARN)
end

return M
