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

---@alias devrites.State 'waiting'|'stuck'|'stopped'|'open'

---@class devrites.Workspace
---@field project string The real path of the folder that holds `root`. The plugin adds this.
---@field root string
---@field slug string
---@field uri string
---@field active boolean
---@field phase? string
---@field open_questions devrites.Question[]
---@field paused_on string[]
---@field location? lsp.Location
---@field state? devrites.State
---@field state_reason? string
---@field waiting_since? string
---@field verdict? 'GO'|'NO-GO'
---@field finished boolean
---@field next_command? string
---@field next_question? string The question that `next_command` would resolve.
---@field gate { verdict: 'pass'|'blocked' }
---@field unsaved? string[] The files whose unsaved edits the status leaves out.

---@class devrites.Status
---@field workspaces devrites.Workspace[]
---@field unreadable_roots? { root: string, reason: string }[]

---@class devrites.Pause
---@field uri string
---@field id string

---@class devrites.StatusChange: devrites.Status
---@field new_pauses devrites.Pause[]
---@field new_states? { uri: string, state: devrites.State, reason: string }[]
---@field partial? boolean Whether `workspaces` has only those that changed.
---@field removed? string[]

---@class devrites.Answer
---@field uri string
---@field slug string
---@field id string
---@field question? string
---@field status 'answered'|'dropped'
---@field answer? string
---@field options devrites.Option[]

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
---@field keepLines? boolean

---@class devrites.Outcome
---@field message string
---@field next { command: string, advice: string, paused_on?: string, question?: string }
---@field files string[]
