-- Saving `questions.md` and `state.md` before a command. The server says whether and how each buffer may be saved.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local files = require('devrites.files')

local M = {}

local MAX_ATTEMPTS = 3

---Only `overwrite` saves over a file that Neovim knows to have changed. A server that was started after the user's
---edits cannot know that, so with `save` Neovim's own prompt still guards the file.
---@alias devrites.SaveAction 'reload'|'save'|'overwrite'

---What to do with one buffer. It holds only while the buffer and its file stay as they were when the server was asked.
---@class devrites.SavePlan
---@field bufnr integer
---@field name string
---@field changedtick integer
---@field disk_bytes? string
---@field action? devrites.SaveAction
---@field merged_text? string What to save in place of the buffer's text.

---For each buffer, the file's bytes that the user last compared it with.
---@type table<integer, string>
local compared = {}

---@param plan devrites.SavePlan
---@return boolean
local function is_current(plan)
  return vim.api.nvim_buf_is_loaded(plan.bufnr)
    and vim.api.nvim_buf_get_changedtick(plan.bufnr) == plan.changedtick
    and files.read(buffers.path_of(plan.bufnr)) == plan.disk_bytes
end

---@param plan devrites.SavePlan
---@param action devrites.SaveAction
---@param label string
---@param on_decided fun()
---@return devrites.Choice
local function choice_of(plan, action, label, on_decided)
  local function act()
    plan.action = action
    on_decided()
  end
  return { label = label, act = act }
end

local RELOAD_LABEL = 'Reload it from disk, discarding my edits'

---@param plan devrites.SavePlan
---@param warning string
---@param on_decided fun()
---@param on_refusal fun(cause: string)
local function ask_about_history(plan, warning, on_decided, on_refusal)
  local function refuse()
    on_refusal(('%s is not saved: %s'):format(plan.name, warning))
  end
  display.choose(warning, {
    { label = 'Do not save ' .. plan.name, act = refuse },
    choice_of(plan, 'reload', RELOAD_LABEL, on_decided),
    choice_of(plan, plan.merged_text and 'overwrite' or 'save', 'Save it anyway', on_decided),
  }, refuse)
end

---@param plan devrites.SavePlan
---@param on_decided fun()
---@param on_refusal fun(cause: string)
local function ask_about_conflict(plan, on_decided, on_refusal)
  local cause = ('your unsaved edits to %s overlap with changes on disk'):format(plan.name)
  local function refuse()
    on_refusal(cause .. '; merge those into your version, and try again')
  end
  local function compare()
    if vim.api.nvim_buf_is_loaded(plan.bufnr) then
      compared[plan.bufnr] = plan.disk_bytes or ''
      buffers.compare(plan.bufnr, compared[plan.bufnr])
    end
    refuse()
  end
  local choices = { { label = 'Compare with the disk', act = compare } }
  -- A merge cannot hold what the agent wrote after the user looked.
  if compared[plan.bufnr] == (plan.disk_bytes or '') then
    table.insert(choices, choice_of(plan, 'overwrite', 'My version is the merge: save it', on_decided))
  end
  table.insert(choices, choice_of(plan, 'reload', RELOAD_LABEL, on_decided))
  display.choose((cause:gsub('^y', 'Y')), choices, refuse)
end

---Asks the server what to do with the buffer, and then the user if something could be lost.
---@param server vim.lsp.Client
---@param bufnr integer
---@param on_plan fun(plan: devrites.SavePlan)
---@param on_refusal fun(cause: string)
local function make_plan(server, bufnr, on_plan, on_refusal)
  local path = buffers.path_of(bufnr)
  ---@type devrites.SavePlan
  local plan = {
    bufnr = bufnr,
    name = vim.fs.basename(path),
    changedtick = vim.api.nvim_buf_get_changedtick(bufnr),
    disk_bytes = files.read(path),
  }
  local function on_decided()
    on_plan(plan)
  end
  ---@param reply devrites.PrepareSave
  local function on_reply(reply)
    plan.merged_text = reply.action == 'merge' and reply.text or nil
    if not is_current(plan) then
      on_decided()
    elseif reply.action == 'conflict' then
      ask_about_conflict(plan, on_decided, on_refusal)
    elseif reply.warning then
      ask_about_history(plan, reply.warning, on_decided, on_refusal)
    else
      plan.action = reply.action == 'merge' and 'overwrite' or reply.action --[[@as devrites.SaveAction]]
      on_decided()
    end
  end
  -- A server that was started again has not been told of the buffers that were open.
  if not server.attached_buffers[bufnr] and not server:is_stopped() then
    vim.lsp.buf_attach_client(bufnr, server.id)
  end
  client.request(server, 'devrites/prepareSave', { uri = vim.uri_from_bufnr(bufnr) }, on_reply, on_refusal)
end

---Merged text goes straight into the buffer, with no reload between, so the user's edits are there even if saving fails.
---@param plan devrites.SavePlan
---@return string? cause Why the buffer is not saved.
local function carry_out(plan)
  if plan.action == 'reload' then
    buffers.reload(plan.bufnr)
    return nil
  end
  local bytes = plan.merged_text and files.in_format_of(plan.merged_text, plan.disk_bytes or '')
  local cause = buffers.save(plan.bufnr, plan.action == 'overwrite', bytes)
  return cause and ('cannot save %s: %s'):format(plan.name, cause)
end

---Saves, merges or reloads the modified buffers among the files that a command rewrites, and calls one of the two
---functions. No buffer is touched until it is settled what happens to each.
---@param server vim.lsp.Client
---@param workspace string
---@param on_saved fun()
---@param on_refusal fun(cause: string)
---@param attempt? integer
function M.save_for_command(server, workspace, on_saved, on_refusal, attempt)
  attempt = attempt or 1
  local modified = buffers.modified_in(workspace)
  ---@type devrites.SavePlan[]
  local plans = {}

  ---@param name string
  local function start_over(name)
    if attempt < MAX_ATTEMPTS then
      M.save_for_command(server, workspace, on_saved, on_refusal, attempt + 1)
    else
      on_refusal(name .. ' keeps changing; try again in a moment')
    end
  end

  local function carry_out_all()
    for _, plan in ipairs(plans) do
      if not plan.action or not is_current(plan) then
        start_over(plan.name)
        return
      end
      local cause = carry_out(plan)
      if cause then
        on_refusal(cause)
        return
      end
      compared[plan.bufnr] = nil
    end
    on_saved()
  end

  local function plan_next()
    local bufnr = table.remove(modified, 1)
    if not bufnr then
      carry_out_all()
    elseif not vim.api.nvim_buf_is_loaded(bufnr) then
      plan_next()
    else
      make_plan(server, bufnr, function(plan)
        table.insert(plans, plan)
        plan_next()
      end, on_refusal)
    end
  end

  plan_next()
end

return M
