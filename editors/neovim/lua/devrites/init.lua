-- The plugin's public functions. Every other module is private.

local client = require('devrites.client')
local display = require('devrites.display')
local status = require('devrites.status')

local M = {}

---The states in which an agent needs a person, the most pressing first.
local NEEDY = { 'waiting', 'stuck', 'stopped' }

---The project's workspace that most needs a person, else its active one.
---@param workspaces devrites.Workspace[]
---@param project string?
---@return devrites.Workspace?
local function most_pressing(workspaces, project)
  local own = vim.tbl_filter(function(workspace)
    return workspace.project == project
  end, workspaces)
  for _, state in ipairs(NEEDY) do
    for _, workspace in ipairs(own) do
      if workspace.state == state then
        return workspace
      end
    end
  end
  return vim.iter(own):find(function(workspace)
    return workspace.active
  end)
end

---@param workspace devrites.Workspace
---@return string
local function describe(workspace)
  local parts = { workspace.phase or 'no phase' }
  if workspace.verdict then
    table.insert(parts, 'verdict ' .. workspace.verdict)
  end
  if vim.list_contains(NEEDY, workspace.state) then
    table.insert(parts, workspace.state == 'waiting' and 'waiting for you' or workspace.state)
  end
  if #workspace.open_questions > 0 and not workspace.finished then
    table.insert(parts, #workspace.open_questions .. ' open')
  end
  if #workspace.lost_answers > 0 then
    table.insert(parts, #workspace.lost_answers .. ' lost')
  end
  if #workspace.unsaved == 0 then
    return workspace.slug .. ': ' .. table.concat(parts, ', ')
  end
  if not workspace.finished then
    table.insert(parts, 'gate ' .. workspace.gate.verdict)
  end
  return ('%s: %s (unsaved: %s)'):format(
    workspace.slug,
    table.concat(parts, ', '),
    table.concat(workspace.unsaved, ', ')
  )
end

---How many agents need a person, besides that of the workspace `shown`.
---@param current devrites.Status
---@param shown devrites.Workspace?
---@return string?
local function count_others(current, shown)
  local parts = {}
  for _, state in ipairs(NEEDY) do
    local count = state == 'stuck' and #current.unreadable_roots or 0
    for _, workspace in ipairs(current.workspaces) do
      if workspace.state == state and workspace ~= shown then
        count = count + 1
      end
    end
    if count > 0 then
      table.insert(parts, count .. ' ' .. state)
    end
  end
  return #parts > 0 and table.concat(parts, ', ') .. ' elsewhere' or nil
end

---Where the current project stands, as 'statusline' text: each `%` is doubled. Empty outside a project.
---@return string
function M.statusline()
  local server = client.current()
  if not server then
    return ''
  end
  local current = status.of(server)
  local shown = most_pressing(current.workspaces, client.current_project())
  local parts = { shown and describe(shown) }
  parts[#parts + 1] = count_others(current, shown)
  return (display.plain(table.concat(parts, ' | ')):gsub('%%', '%%%%'))
end

return M
