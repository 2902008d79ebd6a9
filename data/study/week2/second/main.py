# Teenage Shark: so far, only the first bite.
rows: list[list[int]] = [list(map(int, input().split())) for _ in range(4)]
print(rows[0][0])
