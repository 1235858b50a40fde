---@meta
-- What the plugin reads of the server's messages. docs/protocol.md has the whole of them.

---@class devrites.Option
---@field text string
---@field recommended boolean
---@field rationale? string

---@class devrites.Question
---@field id string
---@field gate? string
---@field question? string
---@field location lsp.Location
---@field paused boolean
---@field options devrites.Option[]
---@field typed_answer? string

---@class devrites.Workspace
---@field slug string
---@field uri string
---@field active boolean
---@field phase? string
---@field open_questions devrites.Question[]
---@field paused_on string[]
---@field gate { verdict: 'pass'|'blocked' }
---@field unsaved? string[] The files whose unsaved edits the status leaves out.

---@class devrites.Status
---@field workspaces devrites.Workspace[]

---@class devrites.Pause
---@field uri string
---@field id string

---@class devrites.StatusChange: devrites.Status
---@field new_pauses devrites.Pause[]
---@field partial? boolean Whether `workspaces` has only those that changed.
---@field removed? string[]

---@class devrites.PrepareSave
---@field action 'reload'|'save'|'merge'|'conflict'
---@field text? string
---@field warning? string

---@class devrites.Argument
---@field uri string
---@field id string
---@field text? string
---@field question? string The wording that the user was shown.
---@field typed? string The answer in the file that the user saw in the prompt.
---@field human? boolean

---@class devrites.Outcome
---@field message string
---@field next { command: string, advice: string, paused_on?: string }
---@field files string[]
