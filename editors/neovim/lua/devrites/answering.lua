-- Getting the text for a command: a lost answer, an option, a draft, a prompt or a buffer.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local commands = require('devrites.commands')
local composer = require('devrites.composer')
local display = require('devrites.display')
local drafts = require('devrites.drafts')
local prompt = require('devrites.prompt')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

local PROMPTS = {
  [commands.RESOLVE] = 'Answer to %s [empty opens a buffer]: ',
  [commands.DROP] = 'Optional reason to drop %s: ',
  [commands.SUPERSEDE] = 'New answer to %s [empty opens a buffer]: ',
}

local DRAFT_WIDTH = 60

---A command that waits for its text. Every list, prompt and buffer shows `question`, so the wording that is sent with
---the text is one that the user has seen.
---@class devrites.Task
---@field server vim.lsp.Client
---@field name string The command.
---@field uri string
---@field question devrites.Details
---@field on_reply? fun(is_recorded: boolean)

---@param cause string
local function fail(cause)
  display.tell({ cause }, vim.log.levels.ERROR)
end

---@param server vim.lsp.Client
---@param name string
---@param target { uri: string, id: string }
---@param on_task fun(task: devrites.Task)
function M.look_up(server, name, target, on_task)
  buffers.show_to(server, root.workspace_of(target.uri))
  client.request(server, 'devrites/question', { uri = target.uri, id = target.id }, function(question)
    if question then
      on_task({ server = server, name = name, uri = target.uri, question = question })
    else
      fail(('%s has no question %s'):format(status.name_of(status.of(server), target.uri), target.id))
    end
  end, fail)
end

---@param task devrites.Task
---@param more? table
---@return devrites.Argument
local function argument_of(task, more)
  return vim.tbl_extend(
    'error',
    { uri = task.uri, id = task.question.id, question = task.question.question },
    more or {}
  )
end

---A reason to drop is no draft of an answer.
---@param task devrites.Task
---@return devrites.Shelf
local function shelf_of(task)
  return {
    id = task.question.id,
    key = (task.name == commands.DROP and 'reason\n' or 'answer\n') .. task.question.draft_key,
    place_key = table.concat({ task.name, root.workspace_of(task.uri), task.question.id }, '\n'),
  }
end

---What the file has as the answer, for the user to edit.
---@param question devrites.Details
---@return string?
local function present_text(question)
  return question.typed_answer or question.status == 'answered' and question.answer or nil
end

---@param task devrites.Task
---@param text string
---@param typed? string The answer in the file from which `text` began.
---@param on_reply? fun(is_recorded: boolean)
local function submit(task, text, typed, on_reply)
  local shelf = shelf_of(task)
  local path = drafts.keep(shelf, text, typed)
  ---@type devrites.Hooks
  local hooks = {}
  -- The message has the text too, since a question that is reworded or removed will never offer this draft.
  if vim.trim(text) ~= '' then
    hooks.kept = 'Your text is kept: ' .. text .. (path and (' (in %s)'):format(vim.fn.fnamemodify(path, ':~')) or '')
  end
  hooks.on_reply = function(is_recorded)
    if is_recorded then
      drafts.discard(shelf, text)
    end
    if on_reply then
      on_reply(is_recorded)
    end
    if task.on_reply then
      task.on_reply(is_recorded)
    end
  end
  commands.send(task.server, task.name, argument_of(task, { text = text, typed = typed or '' }), hooks)
end

---@param task devrites.Task
---@param draft? devrites.Draft
local function compose(task, draft)
  local question, shelf = task.question, shelf_of(task)
  local typed = question.typed_answer
  -- A draft takes the place of the answer in the file. If that has changed since, the user has not seen it here.
  if draft then
    typed = draft.typed
  end
  local name = status.name_of(status.of(task.server), task.uri)
  local purpose = task.name == commands.DROP and 'Reason to drop ' or ''
  local context = { ('%s%s %s: %s'):format(purpose, name, question.id, question.question or '') }
  for _, option in ipairs(question.options) do
    table.insert(context, '- ' .. display.option(option))
  end
  vim.list_extend(context, vim.tbl_map(display.reference, question.context))
  local path = drafts.new_path(shelf)
  ---The drafts that the user edits into the recorded text.
  local versions = { draft and draft.text }
  composer.open({
    key = task.name .. shelf.key .. (draft and draft.path or ''),
    path = path,
    text = draft and draft.text or present_text(question) or '',
    context = context,
    on_keep = function(text)
      table.insert(versions, text)
      return drafts.keep(shelf, text, typed) ~= nil
    end,
    on_record = function(text, on_done)
      submit(task, text, typed, function(is_recorded)
        if is_recorded then
          os.remove(path)
          for _, version in ipairs(versions) do
            drafts.discard(shelf, version)
          end
        end
        on_done()
      end)
    end,
  })
end

---The prompt never starts with a draft, which one Enter too many would record.
---@param task devrites.Task
local function type_text(task)
  local question = task.question
  local subject = question.question and ('%s (%s)'):format(question.id, question.question) or question.id
  local title = question.is_entry and 'In place of %s [empty opens a buffer]: ' or PROMPTS[task.name]
  prompt.ask(title:format(subject), question.context, present_text(question), function(text)
    if text == '' and task.name ~= commands.DROP then
      compose(task)
    else
      submit(task, text, question.typed_answer)
    end
  end)
end

---@param answer string
---@param kind 'answered'|'dropped'
---@return string
function M.again_label(answer, kind)
  return (kind == 'dropped' and 'Drop it again: ' or 'Record it again: ') .. answer
end

---The options that may be picked, the recommended ones first.
---@param task devrites.Task
---@return devrites.Option[]
local function options_of(task)
  -- An option would take the place of an answer that is typed into the file.
  if task.name == commands.DROP or task.question.typed_answer then
    return {}
  end
  local recommended, others = {}, {}
  for _, option in ipairs(task.question.options) do
    if option.text ~= task.question.answer then
      table.insert(option.recommended and recommended or others, option)
    end
  end
  return vim.list_extend(recommended, others)
end

---A lost answer, each option, each draft, and then the ways to write a new text.
---@param task devrites.Task
---@return devrites.Choice[]
function M.ways(task)
  local question, choices, hooks = task.question, {}, { on_reply = task.on_reply }
  ---@param label string
  ---@param act fun()
  local function add(label, act)
    table.insert(choices, { label = label, act = act })
  end
  if question.earlier_answer then
    add(M.again_label(question.earlier_answer, question.earlier_status), function()
      commands.send(task.server, commands.RECORD_AGAIN, argument_of(task), hooks)
    end)
  end
  for _, option in ipairs(options_of(task)) do
    add(display.option(option), function()
      commands.send(task.server, task.name, argument_of(task, { text = option.text, option = true }), hooks)
    end)
  end
  for _, draft in ipairs(drafts.list(shelf_of(task))) do
    add('Continue my draft: ' .. display.fit(draft.text, DRAFT_WIDTH), function()
      compose(task, draft)
    end)
  end
  add(task.name == commands.DROP and 'Type a reason…' or 'Type an answer…', function()
    type_text(task)
  end)
  if task.name ~= commands.DROP then
    add('Write several lines…', function()
      compose(task)
    end)
  end
  return choices
end

---Goes straight to the prompt, unless there is a lost answer or a draft to offer.
---@param task devrites.Task
function M.ask(task)
  local question = task.question
  if question.earlier_answer or #drafts.list(shelf_of(task)) > 0 then
    local purpose = task.name == commands.DROP and 'Drop: ' or ''
    display.choose(purpose .. (question.question or question.id), M.ways(task), { context = question.context })
  else
    type_text(task)
  end
end

---Offers the options too, if there is one to pick.
---@param task devrites.Task
function M.offer(task)
  local question = task.question
  if #options_of(task) > 0 then
    display.choose(question.question or question.id, M.ways(task), { context = question.context })
  else
    M.ask(task)
  end
end

---Runs the command of a code action or a code lens, first asking for its text if it takes one and has none.
---@param command lsp.Command
---@param context lsp.HandlerContext
function M.run(command, context)
  local server = assert(vim.lsp.get_client_by_id(context.client_id))
  local argument = command.arguments[1] --[[@as devrites.Argument]]
  if argument.text or not PROMPTS[command.command] then
    commands.send(server, command.command, argument)
  else
    M.look_up(server, command.command, argument, M.ask)
  end
end

return M
