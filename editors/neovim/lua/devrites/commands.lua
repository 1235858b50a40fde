-- Running the server's commands. The server merges unsaved edits and writes; the plugin reloads and says what happened.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local notices = require('devrites.notices')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

M.RESOLVE = 'devrites.resolveQuestion'
M.DROP = 'devrites.dropQuestion'
M.SUPERSEDE = 'devrites.supersedeQuestion'
M.RECORD_AGAIN = 'devrites.recordAgain'
M.CLEAR_PAUSE = 'devrites.clearPause'
M.AGREE = 'devrites.agree'
M.WITHDRAW = 'devrites.withdrawAgreement'

local VERBS = {
  [M.RESOLVE] = 'answered',
  [M.DROP] = 'dropped',
  [M.SUPERSEDE] = 'changed',
  [M.RECORD_AGAIN] = 'restored',
  [M.CLEAR_PAUSE] = 'unpaused',
}

---What the caller of a command does with a text that the user wrote for it.
---@class devrites.Hooks
---@field kept? string What a refusal says of that text.
---@field on_reply? fun(is_recorded: boolean) Called for each reply, before the user is told or asked anything.

---@param cause string
---@param hooks devrites.Hooks
local function refuse(cause, hooks)
  display.tell({ cause, hooks.kept }, vim.log.levels.ERROR)
end

---Comparing comes first, so that a hasty Enter loses nothing.
---@param ask devrites.Ask
---@param hooks devrites.Hooks
---@param on_decision fun(decision: string)
local function ask_about_edits(ask, hooks, on_decision)
  local function compare()
    buffers.compare(ask.uri)
    display.inform('nothing is recorded yet; merge, and answer again', hooks.kept and ' (draft kept)')
  end
  local choices = { { label = 'Compare with the disk', act = compare } }
  for _, choice in ipairs(ask.choices) do
    local function act()
      on_decision(choice.decision)
    end
    table.insert(choices, { label = choice.title, act = act })
  end
  local function on_cancel()
    refuse('nothing is recorded. ' .. ask.title, hooks)
  end
  display.choose(ask.title, choices, { on_cancel = on_cancel })
end

---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param hooks? devrites.Hooks
function M.send(server, name, argument, hooks)
  hooks = hooks or {}
  local workspace = root.workspace_of(argument.uri)
  if name ~= M.CLEAR_PAUSE then
    argument = vim.tbl_extend('force', argument, { human = true, keepLines = true })
  end

  ---@param is_recorded boolean
  ---@param reload devrites.Reload[]
  local function take_reply(is_recorded, reload)
    buffers.reload_after_command(workspace, reload)
    if hooks.on_reply then
      hooks.on_reply(is_recorded)
    end
  end
  ---@param decision string
  local function send_again(decision)
    local decisions = vim.list_extend({}, argument.decisions or {})
    table.insert(decisions, decision)
    M.send(server, name, vim.tbl_extend('force', argument, { decisions = decisions }), hooks)
  end
  ---@param cause string
  ---@param data devrites.Refusal
  local function on_refusal(cause, data)
    take_reply(false, data.reload or {})
    -- A Neovim that is on its way out can ask nothing.
    if data.ask and vim.v.exiting == vim.NIL then
      ask_about_edits(data.ask, hooks, send_again)
    else
      refuse(cause, hooks)
    end
  end
  ---@param outcome devrites.Outcome
  local function on_outcome(outcome)
    take_reply(true, outcome.reload or {})
    -- An agreement goes into the journal alone, and its reply has only the message.
    if name == M.AGREE or name == M.WITHDRAW then
      display.inform(outcome.message)
    elseif name == M.SUPERSEDE and #outcome.files == 0 then
      display.inform('the answer is the same, so nothing is recorded')
    else
      notices.report(status.of(server), VERBS[name], argument, outcome)
    end
  end

  buffers.show_to(server, workspace)
  client.request(
    server,
    'workspace/executeCommand',
    { command = name, arguments = { argument } },
    on_outcome,
    on_refusal
  )
end

return M
