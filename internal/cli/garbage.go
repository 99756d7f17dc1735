package cli

import "runtime/debug"

// collectGarbageSeldom is for commands that keep little of what they allocate, where some memory buys much CPU time.
func (a *app) collectGarbageSeldom() {
	if a.getenv("GOGC") == "" {
		debug.SetGCPercent(250)
	}
}
