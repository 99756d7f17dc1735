// Command hubtally keeps a local copy of GitHub activity and answers questions from it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/hubtally/hubtally/internal/cli"
)

func main() {
	// A closed pipe then fails a write instead of killing a sync.
	signal.Ignore(syscall.SIGPIPE)
	// The first signal asks the command to stop cleanly, and a second ends the process at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, cli.ThisProcess()))
}
