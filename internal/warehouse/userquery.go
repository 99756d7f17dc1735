package warehouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hubtally/hubtally/internal/table"
)

// ErrNotReadOnly means that a user's query would write, or reach outside the warehouse.
var ErrNotReadOnly = errors.New("hubtally sql is read-only")

const useOwnClient = "use `hubtally export` to write files, or your own DuckDB client for anything else"

// headMemory replaces DuckDB's own limit, which is most of the machine.
const headMemory = "1GiB"

// queryOpeners start a query. WITH can also lead to a write, which the
// read-only transaction refuses.
var queryOpeners = strings.Fields("( SELECT FROM WITH VALUES TABLE DESCRIBE DESC SHOW SUMMARIZE PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER")

// otherOpeners are known statements. Any other first word is a typing mistake.
var otherOpeners = strings.Fields(`ABORT ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT COPY CREATE DEALLOCATE DELETE DETACH DROP
	END EXECUTE EXPORT FORCE IMPORT INSERT INSTALL LOAD MERGE PRAGMA PREPARE RESET ROLLBACK SET START TRUNCATE UPDATE USE VACUUM`)

// UserQuery runs one read-only statement that a user typed.
func (w *Warehouse) UserQuery(ctx context.Context, query string) (*table.Table, error) {
	return w.UserQueryHead(ctx, query, 0)
}

// UserQueryHead is UserQuery for the first rows alone, in limited memory. A limit of 0 lifts both bounds.
func (w *Warehouse) UserQueryHead(ctx context.Context, query string, limit int) (result *table.Table, err error) {
	query = strings.TrimPrefix(query, "\uFEFF")
	if err := checkUserQuery(query); err != nil {
		return nil, err
	}
	err = w.Read(ctx, func(l *Lease) error {
		if err := l.shadowRolloutsForOwnViews(ctx); err != nil {
			return err
		}
		if limit > 0 {
			if _, err := l.Exec(ctx, "SET memory_limit = "+QuoteText(headMemory)); err != nil {
				return err
			}
		}
		words, statement := tokens(query)
		if limit > 0 && words[0] != "EXPLAIN" {
			statement = fmt.Sprintf("FROM (%s\n) LIMIT %d", statement, limit) // an error keeps its line number
		}
		result, err = l.userTable(ctx, statement)
		return err
	})
	var failure *duckdb.Error
	switch {
	case !errors.As(err, &failure):
	case failure.Type == duckdb.ErrorTypePermission:
		err = fmt.Errorf("%w and reads only the warehouse, no other file or address: %s", ErrNotReadOnly, useOwnClient)
	case strings.Contains(failure.Msg, "read-only mode"):
		err = fmt.Errorf("%w, and this statement writes: %s", ErrNotReadOnly, useOwnClient)
	}
	return result, err
}

// checkUserQuery goes by tokens, because the driver runs every statement but
// the last just to prepare it, and counts one PIVOT as several.
func checkUserQuery(query string) error {
	if strings.ContainsRune(query, 0) {
		return errors.New("the query holds a NUL byte: save it as UTF-8 text")
	}
	words, _ := tokens(query)
	for len(words) > 0 && words[len(words)-1] == ";" {
		words = words[:len(words)-1]
	}
	if slices.Contains(words, ";") {
		return fmt.Errorf("%w and runs one statement at a time: send each by itself", ErrNotReadOnly)
	}
	words = withoutExplain(words)
	switch {
	case len(words) == 0:
		return errors.New("the query is empty: try `hubtally sql` alone to list the tables")
	case slices.Contains(queryOpeners, words[0]):
		return nil
	case slices.Contains(otherOpeners, words[0]):
		return fmt.Errorf("%w and does not run %s: %s", ErrNotReadOnly, words[0], useOwnClient)
	}
	return fmt.Errorf("syntax error at %.40q: a query starts with SELECT, FROM, WITH, DESCRIBE, SUMMARIZE, PIVOT or EXPLAIN", words[0])
}

// withoutExplain finds the statement inside, which EXPLAIN ANALYZE would run.
func withoutExplain(words []string) []string {
	if len(words) < 2 || words[0] != "EXPLAIN" {
		return words
	}
	words = words[1:]
	switch {
	case words[0] == "ANALYZE" || words[0] == "ANALYSE":
		return words[1:]
	case words[0] == "(" && len(words) > 1 && !slices.Contains(queryOpeners, words[1]):
		return words[slices.Index(words, ")")+1:]
	}
	return words
}

var (
	dollarQuote = regexp.MustCompile(`^\$(?:[\pL_][\pL\pN_]*)?\$`)
	blank       = regexp.MustCompile(`^(?:[\s\pZ]+|--[^\r\n]*)`)
	token       = regexp.MustCompile(`(?s)^(?:[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|[\pL_][\pL\pN_$]*|.)`)
)

// tokens splits SQL into upper-case words, quoted texts and single characters. first is its text up to the first semicolon.
func tokens(text string) (words []string, first string) {
	query, first := text, text
	for query != "" {
		length := len(blank.FindString(query))
		if strings.HasPrefix(query, "/*") {
			length = blockCommentLength(query)
		}
		if length == 0 {
			length = len(token.FindString(query))
			if tag := dollarQuote.FindString(query); tag != "" {
				_, after, _ := strings.Cut(query[len(tag):], tag)
				length = len(query) - len(after)
			}
			words = append(words, strings.ToUpper(query[:length]))
			if query[0] == ';' {
				first = first[:min(len(first), len(text)-len(query))]
			}
		}
		query = query[length:]
	}
	return words, first
}

// blockCommentLength measures the comment that s starts with. Comments nest.
func blockCommentLength(s string) int {
	depth := 0
	for i := 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(s)
}
