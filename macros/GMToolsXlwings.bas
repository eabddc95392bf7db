
' gmtools adds these to its copy of xlwings' module, and makes all the rest of it private, so that
' no name in it can clash with one in the GM's own macros.

Public Sub GMToolsRunPython(ByVal pythonCommand As String)
    RunPython pythonCommand
End Sub

Public Function GMToolsConfig(ByVal configKey As String) As String
    GMToolsConfig = GetConfig(configKey, "")
End Function

Public Function GMToolsFileExists(ByVal fileName As String) As Boolean
    GMToolsFileExists = FileExists(fileName)
End Function

Public Function GMToolsCallPython(ByVal functionName As String, arguments)
    GMToolsCallPython = XLPy.CallUDF("gmtools.excel", functionName, arguments, _
        ThisWorkbook, Application.Caller)
End Function
