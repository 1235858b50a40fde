-- The server's commands: prompt, save, let the server write, reload, and say what happened.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local root = require('devrites.root')
local saving = require('devrites.saving')
local status = require('devrites.status')

local M = {}

M.RESOLVE = 'devrites.resolveQuestion'
M.DROP = 'devrites.dropQuestion'
M.CLEAR_PAUSE = 'devrites.clearPause'

local PROMPTS = { [M.RESOLVE] = 'Answer to %s: ', [M.DROP] = 'Optional reason to drop %s: ' }

---What the user has typed at a prompt and is not recorded yet.
---@class devrites.Draft
---@field text string
---@field typed? string The answer in the file from which the text began.

---@type table<string, devrites.Draft>
local drafts = {}

---@param name string
---@param argument devrites.Argument
---@return string
local function draft_key(name, argument)
  return table.concat({ name, root.workspace_of(argument.uri), argument.id }, '\n')
end

---@param outcome devrites.Outcome
local function report(outcome)
  local lines = { outcome.message }
  if outcome.next.paused_on then
    table.insert(lines, outcome.next.paused_on .. ' still holds the pause.')
  end
  table.insert(lines, 'Next: ' .. outcome.next.advice)
  display.tell(lines, vim.log.levels.INFO)
end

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
local function send(server, name, argument)
  local key = draft_key(name, argument)
  ---@param cause string
  local function on_refusal(cause)
    buffers.reload_clean()
    refuse(cause, drafts[key])
  end
  ---@param outcome devrites.Outcome
  local function on_outcome(outcome)
    drafts[key] = nil
    buffers.reload_clean()
    report(outcome)
  end
  if name ~= M.CLEAR_PAUSE then
    argument = vim.tbl_extend('force', argument, { human = true })
  end
  local params = { command = name, arguments = { argument } }
  buffers.reload_clean()
  saving.save_for_command(server, root.workspace_of(argument.uri), function()
    client.request(server, 'workspace/executeCommand', params, on_outcome, on_refusal)
  end, on_refusal)
end

---The prompt shows the question, so that the wording sent with the answer is one that the user has seen.
---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param question? devrites.Question Nil if it is not open. The server will say why.
local function prompt(server, name, argument, question)
  local key = draft_key(name, argument)
  local wording = question and question.question or argument.question
  local default = question and question.typed_answer
  local typed = default
  -- The draft takes the place of the answer in the file. If that has changed since, the user has not seen it here.
  if drafts[key] then
    default, typed = drafts[key].text, drafts[key].typed
  end
  local subject = wording and ('%s (%s)'):format(argument.id, wording) or argument.id
  local options =
    { prompt = display.plain(PROMPTS[name]:format(subject)), default = default and display.plain(default) }
  vim.ui.input(options, function(text)
    if text then
      drafts[key] = vim.trim(text) ~= '' and { text = text, typed = typed } or nil
      local request = { uri = argument.uri, id = argument.id, question = wording, text = text, typed = typed or '' }
      send(server, name, request)
    end
  end)
end

---@param server vim.lsp.Client
---@param argument devrites.Argument
---@param on_result fun(question?: devrites.Question)
local function look_up(server, argument, on_result)
  status.request(server, { uri = argument.uri }, function(current)
    on_result(status.question(current, argument.uri, argument.id))
  end, refuse)
end

---Carries out the command `name`, first asking for its text if it takes one and `argument` has none.
---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
function M.execute(server, name, argument)
  if argument.text or not PROMPTS[name] then
    send(server, name, argument)
    return
  end
  ---@param question? devrites.Question
  local function ask(question)
    prompt(server, name, argument, question)
  end
  look_up(server, argument, function(question)
    local workspace = root.workspace_of(argument.uri)
    if question or #buffers.modified_in(workspace) == 0 then
      ask(question)
      return
    end
    -- The buffer and the disk may differ in this very question, as when the user has just written it.
    saving.save_for_command(server, workspace, function()
      look_up(server, argument, ask)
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
