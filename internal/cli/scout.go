package cli

import "github.com/spf13/cobra"

func newScoutCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "scout",
		Short: "Find every repository that matches a search, keep them fresh, and rank them",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newCrawlCommand(a), newPollCommand(a))
	return command
}
