package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// valuesOf gives the values of a flag that may be repeated, or nil for any other.
func valuesOf(flag *pflag.Flag) []string {
	if flag == nil {
		return nil
	}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return list.GetSlice()
	}
	return nil
}

// warnOfDroppedValues names each value that a later one of the same flag has replaced. It is no error,
// because scripts and aliases override an option in that way.
func (a *app) warnOfDroppedValues(command *cobra.Command) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(command.Flags())
	given := map[string][]string{}
	// These arguments have been parsed once without an error.
	_ = flags.ParseAll(a.Args, func(flag *pflag.Flag, value string) error {
		if _, isList := flag.Value.(pflag.SliceValue); !isList {
			given[flag.Name] = append(given[flag.Name], value)
		}
		return nil
	})
	flags.VisitAll(func(flag *pflag.Flag) {
		if values := given[flag.Name]; len(slices.Compact(slices.Clone(values))) > 1 {
			// The values are not shown, since an address may hold a password.
			a.warnf("--%s takes one value and was given %d: only the last one counts", flag.Name, len(values))
		}
	})
}
