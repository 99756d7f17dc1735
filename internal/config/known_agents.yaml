# The coding agents that need no config. A login with [bot] matches only the app, and never a person of that name.
# Apps that only review are left out: a suggestion that someone accepted would make them co-authors.
logins:
  - amazon-q-developer[bot]
  - anthropic-claude[bot]
  - chatgpt-codex-connector[bot]
  - claude[bot]
  - claude-code-action[bot]
  - cline[bot]
  - copilot-swe-agent[bot]
  - cursor[bot]
  - devin-ai-integration[bot]
  - google-labs-jules[bot]
  - openai-codex[bot]
emails:
  - 198982749+copilot@users.noreply.github.com # Copilot's coding agent
  - agent@cursor.com
  - agent@warp.dev
  - aider@aider.chat
  - amp@ampcode.com
  - codex@openai.com
  - cursoragent@cursor.com
  - noreply@aider.chat
  - noreply@anthropic.com # Claude Code
  - noreply@openai.com # Codex
  - noreply@opencode.ai
  - openhands@all-hands.dev
