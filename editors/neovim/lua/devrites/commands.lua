-- The server's commands: prompt, save, let the server write, reload, and say what happened.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local composer = require('devrites.composer')
local display = require('devrites.display')
local drafts = require('devrites.drafts')
local notices = require('devrites.notices')
local prompt = require('devrites.prompt')
local root = require('devrites.root')
local saving = require('devrites.saving')
local status = require('devrites.status')

local M = {}

M.RESOLVE = 'devrites.resolveQuestion'
M.DROP = 'devrites.dropQuestion'
M.SUPERSEDE = 'devrites.supersedeQuestion'
M.CLEAR_PAUSE = 'devrites.clearPause'

local PROMPTS = {
  [M.RESOLVE] = 'Answer to %s [empty opens a buffer]: ',
  [M.DROP] = 'Optional reason to drop %s: ',
  [M.SUPERSEDE] = 'New answer to %s [empty opens a buffer]: ',
}

local VERBS =
  { [M.RESOLVE] = 'answered', [M.DROP] = 'dropped', [M.SUPERSEDE] = 'changed', [M.CLEAR_PAUSE] = 'unpaused' }

---Where the user writes the text.
---@alias devrites.How 'prompt'|'buffer'

---What is shown of a question while its text is asked for.
---@class devrites.Subject
---@field question? string
---@field options? devrites.Option[]
---@field typed_answer? string Of an open question.
---@field answer? string Of a closed one.
---@field status? string Of a closed one.

---@param cause string
---@param draft? devrites.Draft
local function refuse(cause, draft)
  -- The message keeps the text even when the question has closed, and so will never be prompted for again.
  local kept = draft and 'Your text is kept: ' .. draft.text
  display.tell({ cause, kept }, vim.log.levels.ERROR)
end

---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param on_done? fun()
local function send(server, name, argument, on_done)
  on_done = on_done or function() end
  ---@param cause string
  local function on_refusal(cause)
    buffers.reload_clean()
    on_done()
    refuse(cause, drafts.get(name, argument))
  end
  ---@param outcome devrites.Outcome
  local function on_outcome(outcome)
    drafts.discard(name, argument)
    buffers.reload_clean()
    on_done()
    notices.report(status.of(server), VERBS[name], argument, outcome)
  end
  if name ~= M.CLEAR_PAUSE then
    argument = vim.tbl_extend('force', argument, { human = true, keepLines = true })
  end
  local params = { command = name, arguments = { argument } }
  buffers.reload_clean()
  saving.save_for_command(server, root.workspace_of(argument.uri), function()
    client.request(server, 'workspace/executeCommand', params, on_outcome, on_refusal)
  end, on_refusal)
end

---The prompt and the buffer show the question, so that the wording sent with the answer is one that the user has seen.
---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param subject devrites.Subject Empty if the command does not apply to the question. The server will say why.
---@param how? devrites.How
local function ask(server, name, argument, subject, how)
  local wording = subject.question or argument.question
  local recorded = subject.status == 'answered' and subject.answer or nil
  local default, typed = subject.typed_answer or recorded, subject.typed_answer
  -- The draft takes the place of the answer in the file. If that has changed since, the user has not seen it here.
  local draft = drafts.get(name, argument)
  if draft then
    default, typed = draft.text, draft.typed
  end

  ---@param text string
  local function keep(text)
    drafts.keep(name, argument, { text = text, typed = typed })
  end
  ---@param text string
  ---@param on_done? fun()
  local function submit(text, on_done)
    if recorded and vim.trim(text) == vim.trim(recorded) then
      drafts.discard(name, argument)
      display.inform('the answer is the same, so nothing is recorded')
      if on_done then
        on_done()
      end
      return
    end
    keep(text)
    local request = { uri = argument.uri, id = argument.id, question = wording, text = text, typed = typed or '' }
    send(server, name, request, on_done)
  end
  local function compose()
    local context =
      { ('%s %s: %s'):format(status.name_of(status.of(server), argument.uri), argument.id, wording or '') }
    for _, option in ipairs(subject.options or {}) do
      table.insert(context, '- ' .. display.option(option))
    end
    local path = drafts.path(name, argument)
    composer.open({ path = path, text = default or '', context = context, on_save = keep, on_finish = submit })
  end

  if how == 'buffer' then
    compose()
    return
  end
  local title = PROMPTS[name]:format(wording and ('%s (%s)'):format(argument.id, wording) or argument.id)
  prompt.ask(title, default, function(text)
    if text == '' and name ~= M.DROP then
      compose()
    else
      submit(text)
    end
  end)
end

---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param on_result fun(subject?: devrites.Subject)
local function look_up(server, name, argument, on_result)
  if name == M.SUPERSEDE then
    client.request(server, 'devrites/answers', { uri = argument.uri, id = argument.id }, function(reply)
      on_result(reply.answers[1])
    end, refuse)
    return
  end
  status.request(server, { uri = argument.uri }, function(current)
    on_result(status.question(current, argument.uri, argument.id) --[[@as devrites.Subject?]])
  end, refuse)
end

---Carries out the command `name`, first asking for its text if it takes one and `argument` has none.
---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param how? devrites.How
function M.execute(server, name, argument, how)
  if argument.text or not PROMPTS[name] then
    send(server, name, argument)
    return
  end
  ---@param subject? devrites.Subject
  local function ask_about(subject)
    ask(server, name, argument, subject or {}, how)
  end
  look_up(server, name, argument, function(subject)
    local workspace = root.workspace_of(argument.uri)
    if subject or #buffers.modified_in(workspace) == 0 then
      ask_about(subject)
      return
    end
    -- The buffer and the disk may differ in this very question, as when the user has just written it.
    saving.save_for_command(server, workspace, function()
      look_up(server, name, argument, ask_about)
    end, refuse)
  end)
end

---Runs the command of a code action or a code lens.
---@param command lsp.Command
---@param context lsp.HandlerContext
function M.run(command, context)
  local server = assert(vim.lsp.get_client_by_id(context.client_id))
  M.execute(server, command.command, command.arguments[1] --[[@as devrites.Argument]])
end

return M
