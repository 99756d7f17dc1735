SELECT name, rows FROM ($counts) WHERE rows > 0 OR place = 1 ORDER BY place
