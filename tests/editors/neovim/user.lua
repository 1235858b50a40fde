-- What a person does and sees. Loading this takes over `vim.ui` and `vim.notify`.

local expect = require('expect')

local M = { notices = {}, stuck_notices = {}, change_notices = {} }

local dialogs = {}

vim.notify = function(text, level)
  -- These come after 5 s, and so at any point of a case that runs on a busy machine.
  local queue = text:find(' is stuck', 1, true) and M.stuck_notices or M.notices
  -- This comes just before or just after the result of the change.
  queue = text:find(' has yet to act', 1, true) and M.change_notices or queue
  table.insert(queue, { text = text, level = level })
end

vim.ui.input = function(options, reply)
  table.insert(dialogs, { options = options, reply = reply })
end

vim.ui.select = function(items, options, reply)
  table.insert(dialogs, { options = options, reply = reply, items = items })
end

local function take(what, queue)
  return expect.eventually(what, function()
    return table.remove(queue, 1)
  end)
end

function M.sees_prompt()
  expect.eventually('a prompt', function()
    return dialogs[1]
  end)
end

function M.dialog_count()
  return #dialogs
end

-- Answers the next prompt, with nil for Escape, and gives its options.
function M.type(text)
  local dialog = take('a prompt', dialogs)
  assert(not dialog.items, 'a list, not a prompt')
  dialog.reply(text)
  return dialog.options
end

-- Picks the first entry of the next list that contains `part`, with nil for Escape. Gives the entries and the title.
function M.pick(part)
  local dialog = take('a list', dialogs)
  assert(dialog.items, 'a prompt, not a list')
  local labels = vim.tbl_map(function(item)
    -- The example's questions grow older by the day.
    return (dialog.options.format_item(item):gsub('%d+ days ago', 'days ago'))
  end, dialog.items)
  local index = part
    and assert(
      vim.iter(ipairs(labels)):find(function(_, label)
        return label:find(part, 1, true)
      end),
      ('no %q in %s'):format(part, vim.inspect(labels))
    )
  dialog.reply(dialog.items[index], index)
  return labels, dialog.options.prompt
end

-- The text of the next notice, which must have this level and contain `part`.
function M.is_told(level, part)
  local notice = take('a notice of ' .. part, M.notices)
  expect.contains(notice.text, part)
  expect.equal(notice.level, vim.log.levels[level])
  return notice.text
end

function M.is_told_of_stuck(part)
  expect.contains(take('a notice of ' .. part, M.stuck_notices).text, part)
end

function M.client(filter)
  return expect.eventually('the client', function()
    return vim.lsp.get_clients(vim.tbl_extend('keep', { name = 'devrites' }, filter or {}))[1]
  end)
end

-- Waits until the server has dealt with all that came before.
function M.settle()
  local reply = M.client():request_sync('devrites/status', vim.empty_dict(), expect.PATIENCE_MS)
  assert(reply and reply.result, 'no status')
end

function M.go_to(text)
  assert(vim.fn.search('\\V' .. text, 'cw') > 0, 'no ' .. text)
end

function M.open(path, text)
  vim.cmd.edit(vim.fn.fnameescape(path))
  local bufnr = vim.api.nvim_get_current_buf()
  M.client({ bufnr = bufnr })
  if text then
    M.go_to(text)
  end
  return bufnr
end

function M.code_action(title)
  vim.lsp.buf.code_action()
  return M.pick(title)
end

function M.from_picker(id, action)
  vim.cmd.DevritesQuestions()
  M.pick(id)
  return M.pick(action)
end

-- Waits for the buffer in which an answer of several lines is written.
function M.sees_answer_buffer()
  expect.eventually('the answer buffer', function()
    return vim.startswith(vim.api.nvim_buf_get_name(0), vim.fn.stdpath('state'))
  end)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

-- Types a command line. `vim.cmd` is how a plugin runs one.
function M.enter(command)
  M.press(':silent ' .. command .. '<CR>')
end

function M.write_lines(lines, command)
  M.sees_answer_buffer()
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
  M.enter(command)
end

-- Opens the draft of a question, which must be `text`.
function M.continue_draft(id, text)
  M.from_picker(id, 'Continue my draft: ' .. text:match('[^\n]*'))
  M.sees_answer_buffer()
  expect.equal(M.text_of(0), text .. '\n')
end

-- The rows that offer a draft of a question.
function M.drafts_of(id)
  return vim.tbl_filter(function(label)
    return vim.startswith(label, 'Continue my draft')
  end, (M.from_picker(id, nil)))
end

function M.stop_server()
  local client = M.client()
  client:stop()
  expect.eventually('the exit', function()
    return not vim.lsp.get_client_by_id(client.id)
  end)
end

function M.hover()
  vim.cmd.normal('K')
  local window = expect.eventually('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  return (M.text_of(vim.api.nvim_win_get_buf(window)):gsub('\\', ''))
end

function M.text_of(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), '\n') .. '\n'
end

function M.sees_text(bufnr, part)
  expect.eventually(part, function()
    return M.text_of(bufnr):find(part, 1, true)
  end)
end

-- Replaces the first line of the current buffer that holds `old`.
function M.change_line(old, line)
  vim.fn.cursor(1, 1)
  M.go_to(old)
  vim.api.nvim_set_current_line(line)
end

function M.diagnostic(bufnr, code)
  return vim.iter(vim.diagnostic.get(bufnr)):find(function(diagnostic)
    return diagnostic.code == code
  end)
end

function M.sees_diagnostic(bufnr, code)
  return expect.eventually(code, function()
    return M.diagnostic(bufnr, code)
  end)
end

function M.sees_in_statusline(text)
  expect.eventually('the statusline ' .. text, function()
    return vim.endswith(vim.api.nvim_eval_statusline(vim.o.statusline, { maxwidth = 200 }).str, '  ' .. text)
  end)
end

return M
