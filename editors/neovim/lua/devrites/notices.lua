-- Telling the user what the agents and the commands have done, in one line each.

local display = require('devrites.display')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

local PICKER = ':DevritesQuestions'

---Warns of the agents that have newly lost an answer, paused, got stuck or stopped.
---@param current devrites.Status
---@param change devrites.StatusChange
function M.announce(current, change)
  local lost, pause, state = change.new_lost_answers[1], change.new_pauses[1], change.new_states[1]
  local text
  if lost then
    text = ('%s lost your answer to %s'):format(status.name_of(current, lost.uri), lost.id)
  elseif pause then
    local question = status.question(current, pause.uri, pause.id)
    local wording = question and question.question and ': ' .. question.question or ''
    text = ('%s waits on %s%s'):format(status.name_of(current, pause.uri), pause.id, wording)
  elseif state then
    text = ('%s is %s: %s'):format(status.name_of(current, state.uri), state.state, state.reason)
  else
    return
  end
  local others = #change.new_lost_answers + #change.new_pauses + #change.new_states - 1
  local more = others > 0 and (' and %d more'):format(others) or ''
  display.interject(text, ('%s (%s)'):format(more, PICKER))
end

---Says what a command has done, and what comes next. `:messages` has the server's whole account.
---@param current devrites.Status
---@param verb string
---@param argument devrites.Argument
---@param outcome devrites.Outcome
function M.report(current, verb, argument, outcome)
  local command, advice = outcome.next.command, outcome.next.advice
  -- What the server would have done in the shell, the picker does here.
  if outcome.next.question or vim.startswith(command, 'devrites-lsp ') then
    command, advice = PICKER, PICKER
  end
  local holder = outcome.next.paused_on and (' %s still holds the pause.'):format(outcome.next.paused_on) or ''
  local project = vim.fn.fnamemodify(root.project_of(argument.uri), ':~')
  display.remember(('%s%s Next, in %s: %s'):format(outcome.message, holder, project, advice))

  local brief = verb .. ' ' .. status.name_of(current, argument.uri)
  local with_id = ('%s %s.'):format(brief, argument.id)
  for _, line in ipairs({ with_id .. holder .. ' Next: ' .. advice, with_id .. ' Next: ' .. command }) do
    if display.has_room(line) then
      display.inform(line)
      return
    end
  end
  display.inform(brief .. '.', ' Next: ' .. command)
end

return M
