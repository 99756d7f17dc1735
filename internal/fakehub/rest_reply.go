package fakehub

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

func notFound() reply { return messageReply(http.StatusNotFound, "Not Found") }

// taggedReply sends a value with an ETag, or 304 to a client that has it already.
func taggedReply(request *http.Request, value any) reply {
	body := encode(value)
	header := map[string]string{"ETag": fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))}
	if request.Header.Get("If-None-Match") == header["ETag"] {
		return reply{status: http.StatusNotModified, header: header}
	}
	return reply{status: http.StatusOK, header: header, body: body}
}

func pageAsked(request *http.Request) (size, page int) {
	number := func(name string, usual int) int {
		n, _ := strconv.Atoi(request.URL.Query().Get(name))
		return choose.If(n > 0, n, usual)
	}
	return min(maxPage, number("per_page", 30)), number("page", 1)
}

// pageLinks is the Link header of a page, in a list of the given length. The last page has none.
func pageLinks(request *http.Request, length int) map[string]string {
	size, page := pageAsked(request)
	last := (length + size - 1) / size
	if page >= last {
		return map[string]string{}
	}
	query := request.URL.Query()
	query.Del("page")
	query.Set("per_page", strconv.Itoa(size))
	address := fmt.Sprintf("http://%s%s?%s&page=", request.Host, request.URL.Path, query.Encode())
	return map[string]string{"Link": fmt.Sprintf(`<%s%d>; rel="next", <%[1]s%[3]d>; rel="last"`, address, page+1, last)}
}

// listReply sends one page of a list under key, beside its total_count.
func listReply[T, JSON any](request *http.Request, key string, list []T, total int, describe func(T) JSON) reply {
	size, page := pageAsked(request)
	rows := []JSON{}
	for i := (page - 1) * size; i < min(page*size, len(list)); i++ {
		rows = append(rows, describe(list[i]))
	}
	result := taggedReply(request, map[string]any{"total_count": total, key: rows})
	maps.Copy(result.header, pageLinks(request, len(list)))
	return result
}
