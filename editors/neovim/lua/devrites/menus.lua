-- What can be done with an item of the inbox, or with an earlier answer.

local answering = require('devrites.answering')
local commands = require('devrites.commands')
local display = require('devrites.display')
local status = require('devrites.status')

local M = {}

---@param server vim.lsp.Client
---@param label string
---@param location lsp.Location
---@return devrites.Choice
local function going_to(server, label, location)
  local function act()
    vim.lsp.util.show_document(location, server.offset_encoding, { reuse_win = true })
  end
  return { label = label, act = act }
end

---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@return devrites.Choice
local function going_to_state(server, workspace)
  local start = { line = 0, character = 0 }
  local top = { uri = workspace.uri .. '/state.md', range = { start = start, ['end'] = start } }
  return going_to(server, 'Go to state.md', workspace.location or top)
end

---A choice for each message of `step`, since the agent takes one at a time.
---@param workspace devrites.Workspace
---@param step devrites.Step
---@return devrites.Choice[]
local function copying(workspace, step)
  local messages, choices = step.messages or { step.command }, {}
  for index, message in ipairs(messages) do
    local function act()
      vim.fn.setreg('"', message)
      if vim.fn.has('clipboard') == 1 then
        vim.fn.setreg('+', message)
      end
      local following = messages[index + 1]
      local project = vim.fn.fnamemodify(workspace.project, ':~')
      display.inform('copied; run it in ' .. project, following and ', then ' .. following)
    end
    local label = index == 1 and 'Copy the next command: ' or 'Copy the one after it: '
    table.insert(choices, { label = label .. message, act = act })
  end
  return choices
end

---Dropping comes last, so that a hasty Enter never drops.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param question devrites.OpenQuestion
---@param mending? devrites.Choice[] What to do if the answer is refused because the files are damaged.
local function for_question(server, workspace, question, mending)
  answering.look_up(server, commands.RESOLVE, { uri = workspace.uri, id = question.id }, function(task)
    local function drop()
      answering.ask(vim.tbl_extend('force', task, { name = commands.DROP }))
    end
    local choices = answering.ways(task)
    vim.list_extend(choices, mending or {})
    table.insert(choices, going_to(server, 'Go to the question', question.location))
    table.insert(choices, { label = 'Drop question…', act = drop })
    display.choose(task.question.question or question.id, choices, { context = task.question.context })
  end)
end

---The ways to take `step`. One of a kind that is not known here can still be copied.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param step devrites.Step
---@return devrites.Choice[]
local function taking(server, workspace, step)
  if step.kind == 'clear-pause' then
    local function act()
      commands.send(server, commands.CLEAR_PAUSE, { uri = workspace.uri, id = step.id })
    end
    return { { label = 'Clear the pause', act = act } }
  end
  for _, question in ipairs(workspace.open_questions) do
    if step.kind == 'answer' and question.id == step.id then
      local function act()
        for_question(server, workspace, question)
      end
      return { { label = ('Answer %s: %s'):format(question.id, question.question or ''), act = act } }
    end
  end
  return copying(workspace, step)
end

---@param title string
---@param reason string? Why the next step is what it is.
---@return string
local function with_reason(title, reason)
  return reason and ('%s (%s)'):format(title, reason) or title
end

---@param server vim.lsp.Client
---@param current devrites.Status
---@param item devrites.Item
function M.for_item(server, current, item)
  local workspace, step = current.workspaces[item.uri], item.next
  if not workspace then
    local folder = vim.fn.fnamemodify(vim.uri_to_fname(item.uri), ':~')
    display.tell({ ('%s: %s'):format(folder, item.detail) }, vim.log.levels.WARN)
    return
  end
  local question = status.open_question(current, item)
  if question and question.id ~= '' then
    -- The list of a question has its answers and its lost answer anyway.
    local is_listed = not step or step.kind == 'answer' or step.kind == 'record-again'
    for_question(server, workspace, question, step and not is_listed and taking(server, workspace, step) or nil)
    return
  end
  if step and step.kind == 'record-again' then
    local wording = item.question and item.question.question
    commands.send(server, commands.RECORD_AGAIN, { uri = item.uri, id = step.id, question = wording })
    return
  end
  local choices = step and taking(server, workspace, step) or {}
  if question then
    table.insert(choices, going_to(server, 'Go to the question', question.location))
  else
    table.insert(choices, going_to_state(server, workspace))
  end
  display.choose(with_reason(item.headline .. ': ' .. item.detail, item.next_reason), choices)
end

---@param server vim.lsp.Client
---@param workspace devrites.Workspace
function M.for_running(server, workspace)
  local choices = { going_to_state(server, workspace) }
  vim.list_extend(choices, workspace.next and taking(server, workspace, workspace.next) or {})
  local title = ('%s: %s'):format(workspace.name, display.progress(workspace))
  display.choose(with_reason(title, workspace.next_reason), choices)
end

---@param server vim.lsp.Client
---@param answer devrites.Answer
function M.for_answer(server, answer)
  answering.look_up(server, commands.SUPERSEDE, answer, function(task)
    local question = task.question
    local title = ('%s (now: %s)'):format(
      question.question or question.id,
      question.answer or question.status or 'unclear'
    )
    display.choose(title, answering.ways(task), { context = question.context })
  end)
end

return M
