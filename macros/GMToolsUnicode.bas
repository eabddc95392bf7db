
' On Windows, VBA's own Environ, GetAttr, Open and Kill know only the letters of the system's ANSI
' code page, and a user's folder may have others. xlwings' module is made to call these instead.

Private Function WideFiles() As Object
    Set WideFiles = CreateObject("Scripting.FileSystemObject")
End Function

Private Function WideEnviron(ByVal variable As String) As String
    WideEnviron = ExpandEnvironmentStrings("%" & variable & "%")
    If WideEnviron = "%" & variable & "%" Then WideEnviron = ""
End Function

Private Function WideReadFile(ByVal FileName As String) As String
    #If Mac Then
        WideReadFile = ReadFile(FileName)
    #Else
        Dim stream As Object
        Set stream = WideFiles.OpenTextFile(FileName)
        If Not stream.AtEndOfStream Then WideReadFile = stream.ReadAll
        stream.Close
    #End If
End Function

' Each line of the file reads "KEY","value".
Private Function WideConfigFromFile(ByVal sFile As String, ByVal sName As String, sValue As String) As Boolean
    #If Mac Then
        WideConfigFromFile = GetConfigFromFile(sFile, sName, sValue)
    #Else
        Dim entry As Variant, comma As Long
        For Each entry In Split(Replace(Replace(WideReadFile(sFile), """", ""), vbCr, ""), vbLf)
            comma = InStr(entry, ",")
            If LCase$(Left$(entry, comma)) = LCase$(sName) & "," Then
                sValue = Trim$(Mid$(entry, comma + 1))
                WideConfigFromFile = True
                Exit Function
            End If
        Next entry
    #End If
End Function

' xlwings' DLL, which answers the odds formulas, takes even environment variables as ANSI. It is
' given the path's short name, such as C:\Users\5D29~1, which most disks keep beside the long one.
Private Function InAscii(ByVal FileName As String) As String
    InAscii = FileName
    If FileName Like "*[! -~]*" Then InAscii = WideFiles.GetFile(FileName).ShortPath
End Function
