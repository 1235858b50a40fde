-- Writing a text of several lines in a buffer, which is recorded only on a deliberate act. Saving and closing are
-- none, because an auto-save plugin or 'autowriteall' does the one whenever the user does the other.

local display = require('devrites.display')

local M = {}

local HINT = ':wq records this text, and so does ZZ. Any other way out keeps it as a draft.'
local EXIT_TIMEOUT_MS = 30000

local WRITE_AND_QUIT = { 'wq', 'xit', 'exit', 'wqall', 'xall' }

local namespace = vim.api.nvim_create_namespace('devrites.composer')

---@class devrites.Composition
---@field key string One buffer at a time is open for a key.
---@field path string The file that `:write` saves to.
---@field text string What the buffer starts with.
---@field context string[] What to show below the text.
---@field on_keep fun(text: string): boolean Whether the text could be kept as a draft.
---@field on_record fun(text: string, on_done: fun()) Neovim does not exit before `on_done` is called.

---Shows `context` as virtual lines. Comment lines would have to be stripped, and with them the user's own headings.
---@param bufnr integer
---@param context string[]
local function show_context(bufnr, context)
  local width = math.max(vim.api.nvim_win_get_width(0) - 8, 20)
  local lines = { { { '', 'Comment' } } }
  for _, paragraph in ipairs(vim.list_extend({ HINT, '' }, context)) do
    for _, line in ipairs(display.wrap(paragraph, width)) do
      table.insert(lines, { { line, 'Comment' } })
    end
  end
  vim.api.nvim_buf_set_extmark(bufnr, namespace, vim.api.nvim_buf_line_count(bufnr) - 1, 0, {
    id = 1,
    virt_lines = lines,
  })
end

---@param line string A command line.
---@return boolean
local function starts_with_write_and_quit(line)
  local is_valid, command = pcall(vim.api.nvim_parse_cmd, line, {})
  return is_valid and vim.list_contains(WRITE_AND_QUIT, command.cmd) and #command.args == 0
end

---Hands the text over, and keeps Neovim from stopping the server on its way out before that has replied.
---@param composition devrites.Composition
---@param text string
local function record(composition, text)
  local is_sent, is_done = false, false
  local function send()
    if not is_sent then
      is_sent = true
      composition.on_record(text, function()
        is_done = true
      end)
    end
  end
  local function send_and_wait()
    send()
    vim.wait(EXIT_TIMEOUT_MS, function()
      return is_done
    end)
  end
  if vim.v.exiting ~= vim.NIL then
    send_and_wait()
  else
    vim.api.nvim_create_autocmd('ExitPre', { once = true, callback = send_and_wait })
    vim.schedule(send)
  end
end

---@param bufnr integer
---@param composition devrites.Composition
local function follow(bufnr, composition)
  ---Whether the command that is running is the user's order to record.
  local is_ordered = false

  local function order()
    is_ordered = true
    -- The command may fail, or close only one of the buffer's windows. That must not count for a later one.
    vim.api.nvim_create_autocmd({ 'SafeState', 'CmdlineEnter', 'InsertEnter' }, {
      once = true,
      callback = function()
        is_ordered = false
      end,
    })
  end

  local function on_unload()
    local text = table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), '\n')
    local is_blank = vim.trim(text) == ''
    local is_kept = not is_blank and (is_ordered or text ~= composition.text) and composition.on_keep(text)
    -- An exit with any other status is that of `:cquit` or of a signal.
    if is_ordered and not is_blank and (vim.v.exiting == vim.NIL or vim.v.exiting == 0) then
      record(composition, text)
      return
    end
    vim.schedule(function()
      -- `:edit!` unloads the buffer only to read it again.
      if vim.api.nvim_buf_is_loaded(bufnr) then
        return
      end
      if is_kept or is_blank or text == composition.text then
        display.inform('nothing is recorded', is_kept and '; your text is kept as a draft' or '')
      else
        display.tell({ 'nothing is recorded, and no draft can be written. Your text: ' .. text }, vim.log.levels.ERROR)
      end
    end)
  end

  ---@param event string|string[]
  ---@param callback fun()
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { buffer = bufnr, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI' }, function()
    show_context(bufnr, composition.context)
  end)
  -- Only the command line tells `:wq` from a plugin's `:write` and then `:quit`: the events are the same.
  on('CmdlineLeave', function()
    if vim.fn.getcmdtype() == ':' and not vim.v.event.abort and starts_with_write_and_quit(vim.fn.getcmdline()) then
      order()
    end
  end)
  on('BufUnload', on_unload)

  vim.api.nvim_buf_create_user_command(bufnr, 'DevritesRecord', function()
    order()
    vim.api.nvim_buf_delete(bufnr, { force = true })
  end, { desc = 'Record this text as the answer' })
  vim.keymap.set('n', 'ZZ', '<Cmd>DevritesRecord<CR>', { buffer = bufnr, desc = 'Record this text as the answer' })
end

---@param composition devrites.Composition
function M.open(composition)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.b[vim.api.nvim_win_get_buf(window)].devrites_composition == composition.key then
      vim.api.nvim_set_current_win(window)
      return
    end
  end
  local bufnr = vim.fn.bufadd(composition.path)
  vim.cmd(('silent botright sbuffer %d'):format(bufnr))
  vim.b[bufnr].devrites_composition = composition.key
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, vim.split(composition.text, '\n', { plain = true }))
  vim.bo[bufnr].modified = false
  show_context(bufnr, composition.context)
  follow(bufnr, composition)
end

return M
