-- Telling the user what the agents and the commands have done, in one line each.

local display = require('devrites.display')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

local PICKER = ':DevritesQuestions'

---Warns of `item` in one line. That ends with the agent's next command if there is room, and else with the picker.
---@param item devrites.Item
---@param others integer How many more are new.
local function warn_of(item, others)
  local question, step = item.question, item.next
  local text = item.headline .. ': ' .. item.detail
  if question and question.gate and not question.earlier_answer then
    text = ('%s (%s)'):format(text, question.gate)
  end
  local tail = (others > 0 and (' and %d more'):format(others) or '') .. (' (%s)'):format(PICKER)
  if others == 0 and step and step.kind == 'agent' then
    local next = (' (next: %s)'):format(step.label)
    tail = display.has_room(item.headline .. '…' .. next) and next or tail
  end
  display.interject(text, tail)
end

---Warns of the first new item, and counts the others.
---@param inbox devrites.Inbox
function M.announce(inbox)
  for _, item in ipairs(inbox.items) do
    if item.key == inbox.new[1] then
      warn_of(item, #inbox.new - 1)
    end
  end
end

---The next step after a command, in a few words and in full. It is the one that the status now has.
---@param next devrites.Next
---@return string brief
---@return string advice
local function next_step(next)
  local step = next.step
  if not step then
    return PICKER, PICKER
  elseif step.id then
    -- What the server would have done in the shell, the picker does here.
    return PICKER, ('%s, to %s'):format(PICKER, step.label)
  elseif next.command ~= step.command then
    -- An answer that bears on the plan calls for its repair first.
    return ('%s, then %s'):format(next.command, step.command), next.advice
  end
  return step.command, next.advice
end

---Says what a command has done, and what comes next. `:messages` has the server's whole account.
---@param current devrites.Status
---@param verb string
---@param argument devrites.Argument
---@param outcome devrites.Outcome
function M.report(current, verb, argument, outcome)
  local command, advice = next_step(outcome.next)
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
