from io import StringIO

from numba import njit


@njit
def pack(text):
    table = dict((chr(i), i) for i in range(256))
    phrase = ""
    codes = []
    for ch in text:
        if phrase + ch in table:
            phrase += ch
        else:
            codes.append(table[phrase])
            table[phrase + ch] = len(table)
            phrase = ch
    if phrase:
        codes.append(table[phrase])
    return codes


@njit
def unpack(codes):
    table = dict((i, chr(i)) for i in range(256))
    out = StringIO()
    phrase = chr(codes[0])
    out.write(phrase)
    for code in codes[1:]:
        if code in table:
            entry = table[code]
        elif code == len(table):
            entry = phrase + phrase[0]
        else:
            raise ValueError("unknown code %s" % code)
        out.write(entry)
        table[len(table)] = phrase + entry[0]
        phrase = entry
    return out.getvalue()


for message in ("GATTACAGATTACAGGGGGGGGATTACA", "the rain in spain stays mainly in the plain " * 4):
    codes = pack(message)
    print(len(message), len(codes), [int(c) for c in codes[-6:]])
    print(unpack(codes) == message)
