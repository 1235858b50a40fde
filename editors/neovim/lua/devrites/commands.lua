-- The server's commands: prompt, save, let the server write, reload, and say what happened.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

M.RESOLVE = 'devrites.resolveQuestion'
M.DROP = 'devrites.dropQuestion'
M.CLEAR_PAUSE = 'devrites.clearPause'

local PROMPTS = { [M.RESOLVE] = 'Answer to %s: ', [M.DROP] = 'Reason to drop %s (optional): ' }

---What the user has typed at a prompt and is not recorded yet.
---@type table<string, string>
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
---@param draft? string
local function refuse(cause, draft)
  -- The message keeps the text even when the question has closed, and so will never be prompted for again.
  local kept = draft and 'Your text is kept: ' .. draft
  display.tell({ cause, kept }, vim.log.levels.ERROR)
end

---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
local function send(server, name, argument)
  local key = draft_key(name, argument)
  ---@param cause string
  local function on_refusal(cause)
    refuse(cause, drafts[key])
  end
  buffers.reload_clean()
  local obstacle = buffers.save_for_command(root.workspace_of(argument.uri))
  if obstacle then
    on_refusal(obstacle)
    return
  end
  client.request(server, 'workspace/executeCommand', { command = name, arguments = { argument } }, function(outcome)
    drafts[key] = nil
    buffers.reload_clean()
    report(outcome)
  end, on_refusal)
end

---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param typed_answer? string What stands after the question's `answer:`.
local function prompt(server, name, argument, typed_answer)
  local key = draft_key(name, argument)
  local default = drafts[key] or typed_answer
  local options =
    { prompt = PROMPTS[name]:format(display.plain(argument.id)), default = default and display.plain(default) }
  vim.ui.input(options, function(text)
    if text then
      drafts[key] = vim.trim(text) ~= '' and text or nil
      send(server, name, { uri = argument.uri, id = argument.id, text = text })
    end
  end)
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
  client.request(server, status.REQUEST, { uri = argument.uri }, function(current)
    local question = status.question(current, argument.uri, argument.id)
    prompt(server, name, argument, question and question.typed_answer)
  end, refuse)
end

---Runs the command of a code action or a code lens.
---@param command lsp.Command
---@param context lsp.HandlerContext
function M.run(command, context)
  local server = assert(vim.lsp.get_client_by_id(context.client_id))
  M.execute(server, command.command, command.arguments[1] --[[@as devrites.Argument]])
end

return M
