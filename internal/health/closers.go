package health

import "github.com/hubtally/hubtally/internal/terminal/termtext"

// PossibleMergesNote warns of closed pull requests that merged_by_commit cannot judge. It is empty if there are none.
func PossibleMergesNote(count int) string {
	if count == 0 {
		return ""
	}
	return "merges may be missing, because it is not known whether a commit closed " + termtext.Number(count) +
		" of the closed pull requests: run `hubtally sync`, with a token that can read Contents"
}
