-- What each server last said of its workspaces, and the notice of a new pause.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

M.REQUEST = 'devrites/status'

---@type table<vim.lsp.Client, devrites.Status>
local latest = setmetatable({}, { __mode = 'k' })

---@param of vim.lsp.Client
---@return devrites.Workspace[]
function M.workspaces(of)
  return latest[of] and latest[of].workspaces or {}
end

---@param workspace devrites.Workspace
---@return boolean
function M.is_waiting(workspace)
  return #workspace.paused_on > 0
end

---The open question `id` of the workspace that is or holds `uri`.
---@param status devrites.Status
---@param uri string
---@param id string
---@return devrites.Question?
function M.question(status, uri, id)
  local folder = root.workspace_of(uri)
  for _, workspace in ipairs(status.workspaces) do
    for _, question in ipairs(workspace.open_questions) do
      if question.id == id and root.workspace_of(workspace.uri) == folder then
        return question
      end
    end
  end
end

---@param change devrites.StatusChange
local function announce_pauses(change)
  local first = change.new_pauses[1]
  if not first then
    return
  end
  local question = M.question(change, first.uri, first.id)
  local text = ('%s waits on %s'):format(vim.fs.basename(root.workspace_of(first.uri)), first.id)
  local more = #change.new_pauses > 1 and (' and %d more'):format(#change.new_pauses - 1) or ''
  display.interject(
    text .. (question and question.question and ': ' .. question.question or ''),
    more .. ' (:DevritesQuestions)'
  )
end

---Handles `devrites/statusChanged`.
---@param _ lsp.ResponseError?
---@param change devrites.StatusChange
---@param context lsp.HandlerContext
function M.on_change(_, change, context)
  local sender = vim.lsp.get_client_by_id(context.client_id)
  if not sender then
    return
  end
  latest[sender] = client.without_nulls(change)
  buffers.reload_clean()
  vim.cmd.redrawstatus({ bang = true })
  announce_pauses(change)
end

return M
