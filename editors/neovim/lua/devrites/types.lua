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

---The reply to `devrites/question`.
---@class devrites.Details
---@field id string
---@field question? string
---@field options devrites.Option[]
---@field status? 'open'|'answered'|'dropped'
---@field typed_answer? string Of an open question.
---@field answer? string Of a closed one.
---@field earlier_answer? string
---@field earlier_status? 'answered'|'dropped'
---@field draft_key string

---@class devrites.LostAnswer
---@field id string
---@field question? string
---@field answer string
---@field status 'answered'|'dropped'

---@alias devrites.State 'waiting'|'stuck'|'stopped'|'open'

---@class devrites.Workspace
---@field project string The real path of the folder that holds `root`. The plugin adds this.
---@field root string
---@field slug string
---@field uri string
---@field active boolean
---@field phase? string
---@field open_questions devrites.Question[]
---@field lost_answers devrites.LostAnswer[]
---@field location? lsp.Location
---@field state? devrites.State
---@field state_reason? string
---@field waiting_since? string
---@field verdict? 'GO'|'NO-GO'
---@field finished boolean
---@field next_command? string
---@field next_question? string The question that `next_command` would resolve.
---@field gate { verdict: 'pass'|'blocked' }
---@field unsaved string[] The files whose unsaved edits the status leaves out.

---@class devrites.Status
---@field workspaces devrites.Workspace[]
---@field unreadable_roots { root: string, reason: string }[]

---@class devrites.Pause
---@field uri string
---@field id string

---@class devrites.StatusChange: devrites.Status
---@field new_pauses devrites.Pause[]
---@field new_lost_answers { uri: string, id: string }[]
---@field new_states { uri: string, state: devrites.State, reason: string }[]
---@field partial? boolean Whether `workspaces` has only those that changed.
---@field removed? string[]

---@class devrites.Answer
---@field uri string
---@field slug string
---@field id string
---@field question? string
---@field status 'answered'|'dropped'
---@field answer? string

---@class devrites.Argument
---@field uri string
---@field id string
---@field text? string
---@field question? string The wording that the user was shown.
---@field typed? string The answer in the file that the user saw in the prompt.
---@field option? boolean Whether `text` is one of the question's options.
---@field decisions? string[]
---@field human? boolean
---@field keepLines? boolean

---@class devrites.Outcome
---@field message string
---@field next { command: string, advice: string, paused_on?: string, question?: string }
---@field files string[]
---@field reload devrites.Reload[]

---@class devrites.Reload
---@field uri string
---@field version integer

---What the user must decide about unsaved edits.
---@class devrites.Ask
---@field uri string
---@field title string
---@field choices { title: string, decision: string }[]

---The `data` of a refusal.
---@class devrites.Refusal
---@field ask? devrites.Ask
---@field reload? devrites.Reload[]
